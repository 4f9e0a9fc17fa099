"""Builds a project's contents without the parser, for tests that are not about parsing."""

import csv
import re

from annotator.actions.imports import start_local_import
from annotator.actions.staging import text_hash
from annotator.jobs.runner import run_job
from annotator.language.context import in_context
from annotator.models import Coding, Essay, EssayText, Phrase, Writer
from annotator.scheme import default_scheme

VALUES = {field.id: field.reference for field in default_scheme().fields}
JUDGED = [field.id for field in default_scheme().fields if field.fill == "judged"]


def add_essay(project, marked, *, given_id=None, l1="Japanese", proficiency="B1", **columns):
    """In `marked`, [brackets] hold a target and {braces} an excluded candidate; the last word is the head."""
    given_id = given_id or f"e{project.essays.count() + 1}"
    text = re.sub(r"[\[\]{}]", "", marked)
    writer = Writer.objects.create(
        project=project, source="corpus", given_id=f"w-{given_id}", l1=l1, is_reference=l1 == "English"
    )
    essay = Essay.objects.create(
        project=project,
        writer=writer,
        source="corpus",
        given_id=given_id,
        proficiency=proficiency,
        text_hash=text_hash(text),
        word_count=len(text.split()),
        target_count=marked.count("["),
        **columns,
    )
    EssayText.objects.create(essay=essay, text=text)
    for number, found in enumerate(re.finditer(r"[\[{](.*?)[\]}]", marked)):
        start = found.start() - 2 * number
        end, words = start + len(found[1]), found[1].split()
        left, quoted, right = in_context(text, start, end)
        form = {"the": "DA", "a": "IA", "an": "IA"}.get(words[0].lower(), "ZA")
        Phrase.objects.create(
            essay=essay,
            np_id=f"{given_id}#{end - len(words[-1])}",
            start=start,
            end=end,
            head_start=end - len(words[-1]),
            head_end=end,
            lemma=words[-1].lower(),
            left=left,
            words=quoted,
            right=right,
            is_target=found[0][0] == "[",
            reason="" if found[0][0] == "[" else "possessive",
            parsed={field: level for field, level in VALUES.items() if field not in JUDGED} | {"form": form},
            suggested={field: [VALUES[field], 0.8] for field in JUDGED},
        )
    return essay


def targets(essay):
    return list(essay.phrases.filter(is_target=True).order_by("head_start"))


def code(client, phrase, *, body=None, **values):
    """Save a complete coding over HTTP, as the coding page does."""
    stored = Coding.objects.filter(phrase=phrase, coder=client.user).first()
    sent = {"revision": stored.revision if stored else 0, "is_target": True}
    sent |= {"values": VALUES | phrase.parsed | values, **(body or {})}
    url = f"/api/projects/{phrase.essay.project.slug}/phrases/{phrase.key}/coding/"
    return client.put(url, sent, content_type="application/json")


def write_rows(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(column for row in rows for column in row)))
        writer.writeheader()
        writer.writerows(rows)
    return path


def read_rows(content):
    return list(csv.DictReader(content.decode().splitlines(keepends=True)))


def import_files(project, *paths, **options):
    job = start_local_import(project, paths, **options)
    run_job(job.pk)
    job.refresh_from_db()
    return job
