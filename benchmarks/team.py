"""Times the team's pages, a coder's queue and judgement studies on a generated project."""

import argparse
import os
import random
import re
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any

PER_ESSAY = 50
L1S = ("Arabic", "Chinese", "Japanese", "Korean")
SENTENCE = "I saw the dog. "


def build(nps: int) -> tuple[Any, Any]:
    """One coder has finished nine essays in ten, which is the worst case for finding their next."""
    from django.contrib.auth.models import User
    from django.db import connection

    from annotator.actions.projects import create_project
    from annotator.models import Change, Coding, Essay, EssayText, Membership, Phrase, Role, Writer

    lead, coder, second = (User.objects.create_user(name) for name in ("lead", "coder", "second"))
    project = create_project("Study", lead=lead)
    Membership.objects.bulk_create(
        Membership(project=project, user=u, role=Role.CODER) for u in (coder, second)
    )
    writers = Writer.objects.bulk_create(
        Writer(project=project, given_id=str(n), l1=L1S[n % len(L1S)], is_reference=False)
        for n in range(nps // PER_ESSAY)
    )
    essays = Essay.objects.bulk_create(
        Essay(project=project, writer=w, given_id=w.given_id, text_hash=w.given_id, target_count=PER_ESSAY)
        for w in writers
    )
    EssayText.objects.bulk_create(EssayText(essay=essay, text=SENTENCE * PER_ESSAY) for essay in essays)
    values = {field.id: field.reference for field in project.scheme.fields} | {"form": "DA"}
    context = {"left": SENTENCE * 4, "right": SENTENCE * 4, "parsed": values, "is_target": True}
    phrases = Phrase.objects.bulk_create(
        Phrase(essay=essays[0], start=at + 6, head_start=at + 10, head_end=at + 13, end=at + 13, **context)
        for at in range(0, PER_ESSAY * len(SENTENCE), len(SENTENCE))
    )
    coding = Coding.objects.create(phrase=phrases[0], coder=coder, values=values, done=True, revision=1)
    Change.objects.create(coding=coding, revision=1, state=coding.state(), origin="coding", by=coder)

    def copy(model: Any, link: str, keys: str) -> None:
        """Repeats a table's rows for each of `keys`; the ORM would take minutes."""
        columns = [f'"{f.column}"' for f in model._meta.concrete_fields if f.column not in ("id", link)]
        table, copied = model._meta.db_table, ", ".join(f"t.{column}" for column in columns)
        with connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {table} ({link}, {', '.join(columns)}) "
                f"SELECT k.id, {copied} FROM ({keys}) k CROSS JOIN {table} t ORDER BY k.id, t.id"
            )

    copy(Phrase, "essay_id", "SELECT id FROM annotator_essay WHERE id > 1")
    copy(
        Coding,
        "phrase_id",
        f"SELECT id FROM annotator_phrase WHERE id > 1 AND essay_id <= {len(essays) * 0.9}",
    )
    copy(Change, "coding_id", "SELECT id FROM annotator_coding WHERE id > 1")
    return project, (lead, coder, second)


def timed(name: str, work: Callable[[], Any]) -> Any:
    start = time.process_time()
    result = work()
    print(f"{name:<52}{1000 * (time.process_time() - start):>9.0f}")
    assert getattr(result, "status_code", 200) in (200, 302), result.status_code
    return result


def time_team(client: Any, project: Any, users: Any) -> None:
    from annotator.models import Role
    from annotator.queries.seats import Seat
    from annotator.queries.workload import essays_to_code, next_essay, sitting_for, with_own_progress

    seat, middle = Seat(project, users[1], Role.CODER), project.essays.count() // 2
    choices = {"coders": [user.pk for user in users[1:]], "amount": 10, "unit": "percent", "seed": 1}
    for state in ("nothing assigned", "all assigned"):
        print(f"-- {state}")
        essay = timed("may this coder open this essay", lambda: essays_to_code(seat).get(pk=middle))
        timed("terms of the sitting", partial(sitting_for, seat, essay))
        timed("progress on 50 essays", lambda: list(with_own_progress(essays_to_code(seat), seat)[:50]))
        upcoming = timed("first unfinished essay", lambda: next_essay(seat))
        timed("the essay after it", partial(next_essay, seat, after=upcoming.pk))
        for page in ("team/", "team/flags/", "team/assignments/", "team/practice/"):
            timed(page, partial(client.get, f"/projects/study/{page}"))
        for kind in ("sample", "deal") if state == "nothing assigned" else ():
            post = partial(client.post, f"/projects/study/team/assignments/change/{kind}/")
            found = re.search(
                r'"fingerprint" value="(\w+)"', timed(f"{kind}: preview", partial(post, choices)).text
            )
            assert found
            timed(f"{kind}: apply", partial(post, choices | {"fingerprint": found[1]}))


def time_studies(client: Any, project: Any) -> None:
    from annotator.actions.judgements import add_raters
    from annotator.models.judgements import Answer

    dice = random.Random(1)
    l1 = {"l1s": L1S, "per_l1": 12, "most_words": 250, "mode": "one", "hide_names": "on", "asks_clues": "on"}
    for kind, choices in (("l1", l1), ("article", {"count": 200})):
        print(f"-- {kind} study, 25 raters")
        form = {"title": kind, "seed": 1, **choices}
        timed("draw", partial(client.post, f"/projects/study/studies/new/{kind}/", form))
        study = project.studies.latest("pk")
        links = add_raters(study, [str(number) for number in range(25)])
        study.raters.update(knowledge=dict.fromkeys(study.languages, "native"))
        one_choice = [1] + [0] * (len(study.choices) - 1)
        Answer.objects.bulk_create(
            Answer(rater=rater, item=item, weights=dice.sample(one_choice, len(one_choice)))
            for rater in study.raters.all()
            for item in study.items.all()
        )
        timed("a rater saves", partial(client.post, f"{links[0][1]}1/", {"choice": 0}))
        for name in ("report (the first loads libraries)", "report"):
            timed(name, partial(client.get, f"{study.get_absolute_url()}report/"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nps", type=int, default=250_000)
    nps = parser.parse_args().nps
    with tempfile.TemporaryDirectory(prefix="npcoder-") as home:
        os.environ["NPCODER_HOME"] = home
        os.environ.pop("DATABASE_URL", None)
        from annotator.site.boot import boot

        boot()
        from django.test import Client

        project, users = build(nps)
        client = Client(headers={"host": "localhost"})
        client.force_login(users[0])
        client.get("/account/")
        print(f"{nps:,} NPs on SQLite; CPU milliseconds; load average {os.getloadavg()[0]:.1f}")
        time_team(client, project, users)
        time_studies(client, project)


if __name__ == "__main__":
    main()
