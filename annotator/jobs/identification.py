import json
from dataclasses import replace

from analysis.identification import identification_sections, identify, split_words
from annotator.jobs.attempt import Attempt
from annotator.jobs.tool_steps import document, finish, note_textless_essays, reading
from annotator.language.documents import NOT_ENGLISH, looks_english
from annotator.queries.corpus import parsed_essays
from annotator.queries.identification import PREDICTIONS_FILE


def run(attempt: Attempt) -> None:
    job = attempt.job
    essays = parsed_essays(job.project)
    if l1s := job.arguments.get("l1s"):
        essays = essays.filter(writer__l1__in=l1s)
    by_key = {essay.pk: document(essay) for essay in reading(attempt, essays)}
    documents = list(by_key.values())
    is_english = looks_english([each.text for each in documents])
    if not (is_english and job.arguments.get("tags", True)):
        documents = [replace(each, tokens=split_words(each.text)) for each in documents]
    outcome = identify(documents, progress=attempt.progress)
    outcome.notes += [NOT_ENGLISH] * (not is_english)
    note_textless_essays(job.project, outcome)
    predicted = dict(zip(by_key, outcome.tables["predictions"]["predicted"], strict=True))
    finish(
        attempt, outcome, identification_sections(outcome), files={PREDICTIONS_FILE: json.dumps(predicted)}
    )
