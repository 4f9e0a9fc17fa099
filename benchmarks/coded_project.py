"""A generated project for the benchmarks of agreement and export, and a way to time its pages."""

import os
import random
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from django.test import Client

    from annotator.models import Essay
    from annotator.scheme import Scheme

PHRASES_PER_ESSAY = 50
SLIP = 0.1  # a coder's chance of choosing at random in a judged field
SLUG = "benchmark"


@contextmanager
def coded_project(phrases: int, coders: int) -> Iterator["Client"]:
    """In a data folder of its own. Yields the lead's signed-in client."""
    with tempfile.TemporaryDirectory(prefix="npcoder-benchmark-") as home:
        os.environ.pop("DATABASE_URL", None)
        os.environ["NPCODER_HOME"] = home
        from annotator.site.boot import boot

        boot()
        yield _fill(phrases, coders)


def timed(client: "Client", path: str) -> tuple[float, float]:
    """Seconds on the clock and of CPU, until the last byte."""
    clock, cpu = time.perf_counter(), time.process_time()
    response: Any = client.get(path)
    assert response.status_code == 200, path
    for _ in response:
        pass
    return time.perf_counter() - clock, time.process_time() - cpu


def _fill(phrases: int, coders: int) -> "Client":
    from django.contrib.auth.models import User
    from django.db import transaction
    from django.test import Client

    from annotator.actions.checkpoint import checkpoint
    from annotator.actions.projects import create_project
    from annotator.models import Essay, Writer

    lead = User.objects.create_user("lead")
    project = create_project(SLUG, lead=lead)
    people = [User.objects.create_user(f"coder-{number}") for number in range(1, coders + 1)]
    chance = random.Random(0)
    with transaction.atomic():
        for number in range(phrases // PHRASES_PER_ESSAY):
            l1 = chance.choice(["English", "Japanese", "Chinese"])
            ids = {"project": project, "source": "generated", "given_id": str(number)}
            writer = Writer.objects.create(**ids, l1=l1, is_reference=l1 == "English")
            essay = Essay.objects.create(**ids, writer=writer, text_hash="-", target_count=PHRASES_PER_ESSAY)
            _code_essay(essay, project.scheme, people, chance)
    checkpoint()
    client = Client(headers={"host": "localhost"})
    client.force_login(lead)
    return client


def _code_essay(essay: "Essay", scheme: "Scheme", people: list[Any], chance: random.Random) -> None:
    from annotator.actions.codings import blank_coding, revise, store_revisions
    from annotator.models import Change, EssayText, Phrase
    from annotator.scheme.rules import with_dependencies

    def word() -> str:
        return f"{chance.getrandbits(24):06x}"

    def draw(fields: list[Any]) -> dict[str, str]:
        return {field.id: chance.choice(levels[field.id]) for field in fields}

    ruled = {(rule.field, rule.level) for rule in scheme.dependencies}
    levels = {f.id: [level for level in f.level_names if (f.id, level) not in ruled] for f in scheme.fields}
    judged = [field for field in scheme.fields if field.fill == "judged"]
    words = [word() for _ in range(PHRASES_PER_ESSAY * 4)]
    EssayText.objects.create(essay=essay, text=" ".join(words))
    listed = []
    for position in range(0, len(words), 4):
        start = position * 7
        listed.append(
            Phrase(
                essay=essay,
                np_id=f"{essay.given_id}#{start}",
                is_target=True,
                start=start,
                end=start + 13,
                head_start=start + 7,
                head_end=start + 13,
                left=" ".join(words[max(0, position - 8) : position]),
                words=" ".join(words[position : position + 2]),
                right=" ".join(words[position + 2 : position + 10]),
                parsed=draw([field for field in scheme.fields if field not in judged]),
                suggested={field: [level, 0.7] for field, level in draw(judged).items()},
            )
        )
    codings = []
    for phrase in Phrase.objects.bulk_create(listed):
        truth = phrase.parsed | {field: level for field, (level, _) in phrase.suggested.items()}
        for person in people:
            values = truth | draw([field for field in judged if chance.random() < SLIP])
            codings.append(coding := blank_coding(phrase, person))
            revise(coding, scheme, {"values": with_dependencies(scheme, values)})
    store_revisions(codings, origin=Change.Origin.CODING, by=None)
