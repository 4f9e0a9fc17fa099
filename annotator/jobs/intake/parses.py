"""What the parser found in a sample, passed on from a preview to the next one and to the import."""

import json
from base64 import b64decode, b64encode

from annotator.actions.imports import delete_uploads
from annotator.actions.staging import Arrival, phrase_id, text_hash
from annotator.jobs.attempt import Attempt
from annotator.jobs.intake import Intake
from annotator.models import Job, UploadChunk
from annotator.models.uploads import PARSES
from annotator.readers.records import EssayRecord

ESSAYS_PER_CHUNK = 50


def _key(intake: Intake, essay: EssayRecord) -> str:
    return f"{text_hash(essay.text)} {intake.choices.cap}"


def remember(intake: Intake, arrival: Arrival) -> None:
    parse = b64encode(arrival.parse).decode()
    found = [arrival.model_name, parse, arrival.phrases, arrival.target_count, arrival.sampled_until]
    intake.spool.execute(
        "REPLACE INTO parses VALUES (?, ?)", (_key(intake, arrival.record), json.dumps(found))
    )


def recall(intake: Intake, essay: EssayRecord, id_prefix: str) -> Arrival | None:
    if not (found := intake.spool.value("SELECT found FROM parses WHERE key = ?", _key(intake, essay))):
        return None
    model_name, parse, phrases, targets, until = json.loads(found)
    named = [(phrase_id(id_prefix, head), start, end, head, *rest) for _, start, end, head, *rest in phrases]
    return Arrival(essay, model_name, b64decode(parse), named, targets, until)


def load_parses(intake: Intake, job: Job) -> None:
    for upload in job.uploads.filter(name=PARSES):
        for chunk in upload.read():
            intake.spool.executemany("REPLACE INTO parses VALUES (?, ?)", json.loads(chunk))


def pass_on_parses(intake: Intake, attempt: Attempt) -> None:
    job = attempt.job
    delete_uploads(job.uploads.filter(name=PARSES))
    with attempt.writing():
        upload = job.uploads.create(project=job.project, name=PARSES)
    parses = intake.spool.execute("SELECT key, found FROM parses")
    while some := parses.fetchmany(ESSAYS_PER_CHUNK):
        with attempt.writing():
            UploadChunk.objects.create(upload=upload, data=json.dumps(some).encode())
