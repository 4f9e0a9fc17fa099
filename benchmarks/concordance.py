"""Times the concordance's pages in a generated project, through Django's whole request cycle.

python benchmarks/concordance.py --phrases 25000 250000
"""

import argparse
import multiprocessing
import os
import random
import resource
import statistics
import tempfile
import time
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from typing import Any

PHRASES_PER_ESSAY = 40
VOCABULARY = 30_000
L1S = ("English", "Japanese", "Chinese", "Korean", "Swedish")
PAGES = (
    "",
    "?page=400",
    "?animacy=human&form=DA",
    "?q=ba",
    "?q=the+*a&in=near&sort=right",
    "?sort=left&page=300",
    "?sort=-phrase",
    "?sort=definiteness",
    "?noun=b*&sort=noun",
    "nouns/?field=animacy",
)
LEADS_PAGES = (
    "?l1=Japanese&proficiency=B1",
    "?sort=essay_id",
    "?meta.age=20",
    "?np_id=e7%2399",
    "?flagged=yes",
)


def word(rank: int) -> str:
    return "bdfgklmnprstvz"[rank % 14] + "aeiou"[rank // 14 % 5] + (word(rank // 70) if rank >= 70 else "")


def generate(phrases: int) -> None:
    """One coder has coded everything, a second a tenth, and the detector has flagged one in twenty."""
    from annotator.site.boot import boot

    boot()
    from django.contrib.auth.models import User
    from django.db import transaction

    from annotator.actions.checkpoint import checkpoint
    from annotator.actions.projects import create_project
    from annotator.models import Membership, Role

    project = create_project("Study", lead=User.objects.create_user("lead"))
    coders = [User.objects.create_user(name) for name in ("coder", "second")]
    Membership.objects.bulk_create(Membership(project=project, user=user, role=Role.CODER) for user in coders)
    chance, words = random.Random(1), [word(rank) for rank in range(VOCABULARY)]
    zipf = list(accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))
    with transaction.atomic():
        for number in range(phrases // PHRASES_PER_ESSAY):
            drawn = chance.choices(words, cum_weights=zipf, k=7 * PHRASES_PER_ESSAY)
            add_essay(project, number, drawn, coders[: 1 + (number % 10 == 0)], chance)
    checkpoint()


def add_essay(project: Any, number: int, words: list[str], coders: list[Any], chance: random.Random) -> None:
    from annotator.language.context import in_context
    from annotator.models import Change, Coding, EssayText, Phrase
    from annotator.models.detections import Detection

    l1, name = chance.choice(L1S), f"e{number}"
    essay = project.essays.create(
        writer=project.writers.create(source="made", given_id=name, l1=l1, is_reference=l1 == "English"),
        source="made",
        given_id=name,
        proficiency=chance.choice(("A2", "B1", "B2")),
        metadata={"age": str(chance.randrange(18, 30)), "major": words[0], "sex": chance.choice("FM")},
        text_hash=name,
        target_count=PHRASES_PER_ESSAY,
    )
    text, spans = "", []
    for at in range(0, len(words), 7):
        text += " ".join(words[at : at + 5]) + " "
        start, text = len(text), f"{text}{chance.choice(('the ', 'a ', ''))}{words[at + 5]} {words[at + 6]}. "
        spans.append((start, len(text) - 2, words[at + 6]))
    EssayText.objects.create(essay=essay, text=text)
    fields = project.scheme.fields
    phrases = Phrase.objects.bulk_create(
        Phrase(
            essay=essay,
            np_id=f"{name}#{end - len(noun)}",
            start=start,
            end=end,
            head_start=end - len(noun),
            head_end=end,
            lemma=noun,
            is_target=True,
            parsed={field.id: field.reference for field in fields if field.fill != "judged"},
            suggested={field.id: [field.reference, 0.5] for field in fields if field.fill == "judged"},
            **dict(zip(("left", "words", "right"), in_context(text, start, end), strict=True)),
        )
        for start, end, noun in spans
    )
    codings = Coding.objects.bulk_create(
        Coding(
            phrase=phrase,
            coder=coder,
            start=phrase.start,
            end=phrase.end,
            values={field.id: chance.choice(field.levels).id for field in fields},
            done=True,
            revision=1,
        )
        for phrase in phrases
        for coder in coders
    )
    Change.objects.bulk_create(
        Change(coding=c, revision=1, state=c.state(), origin="coding") for c in codings
    )
    Detection.objects.bulk_create(
        Detection(phrase=phrase, expected="DA", score=(score := chance.random()), flagged=score > 0.95)
        for phrase in phrases
    )


def timed(label: str, action: Callable[[], Any], repeats: int = 1, before: Callable[[], Any] = int) -> None:
    clock, processor = [], []
    for _ in range(repeats):
        before()
        started = time.perf_counter(), time.process_time()
        response = action()
        clock.append(time.perf_counter() - started[0])
        processor.append(time.process_time() - started[1])
        assert getattr(response, "status_code", 200) == 200, label
    print(f"{label:58}{1000 * statistics.median(clock):9.0f}{1000 * statistics.median(processor):9.0f}")


def index() -> None:
    from annotator.site.boot import start_django

    start_django()
    from annotator.actions.checkpoint import checkpoint
    from annotator.actions.indexing import INDEXING
    from annotator.jobs.runner import run_job
    from annotator.models import Project

    job = Project.objects.get().jobs.create(kind=INDEXING, in_command=True)
    timed("The worker indexes four views", lambda: run_job(job.pk))
    assert Project.objects.get().jobs.get().status == "done"
    checkpoint()


def browse(repeats: int) -> None:
    from annotator.site.boot import start_django

    start_django()
    from django.contrib.auth.models import User
    from django.test import Client

    from annotator.actions.codings import revise, store_revisions
    from annotator.actions.concordance_index import forget_indexes
    from annotator.models import Change, Coding, Project

    project, chance = Project.objects.get(), random.Random()
    last = Coding.objects.latest("pk").pk

    def save() -> None:
        coding = Coding.objects.get(pk=chance.randint(1, last))
        revise(coding, project.scheme, {"flagged": not coding.flagged})
        store_revisions([coding], origin=Change.Origin.CODING, by=coding.coder)

    for name, pages in (("coder", PAGES), ("lead", (*PAGES, *LEADS_PAGES))):
        client = Client(SERVER_NAME="localhost")
        client.force_login(User.objects.get(username=name))

        def get(page: str, client: Client = client) -> Callable[[], Any]:
            return lambda: client.get(f"/projects/study/concordance/{page}")

        get("")()
        timed(f"{name}: the index is not in memory", get(""), repeats, before=forget_indexes)
        timed(f"{name}: after a save", get(""), repeats, before=save)
        for page in pages:
            timed(f"{name}: {page or 'first page'}", get(page), repeats)
    print(f"Peak memory of the process: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
    timed("lead: export a twelfth as CSV", get("lines.csv?animacy=human"))


def in_own_process(step: Callable[..., None], *arguments: int) -> None:
    process = multiprocessing.get_context("spawn").Process(target=step, args=arguments)
    process.start()
    process.join()
    if process.exitcode:
        raise SystemExit(process.exitcode)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--phrases", type=int, nargs="+", default=[25_000, 250_000])
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the projects for another run")
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.site.settings"
    os.environ.pop("DATABASE_URL", None)
    with tempfile.TemporaryDirectory() as scratch:
        for phrases in options.phrases:
            home = Path(options.keep or scratch, str(phrases))
            os.environ["NPCODER_HOME"] = str(home)
            print(f"\n{f'{phrases:,} noun phrases; median ms':58}{'clock':>9}{'CPU':>9}", flush=True)
            if not home.exists():
                in_own_process(generate, phrases)
                in_own_process(index)
            in_own_process(browse, options.repeats)


if __name__ == "__main__":
    main()
