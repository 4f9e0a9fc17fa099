import json
import os
from collections.abc import Iterator

import pandas as pd

from analysis.detection.encoder import Encoder
from analysis.detection.pipeline import detect
from analysis.detection.report import detection_sections, strongest
from analysis.detection.slots import DEFAULT_THRESHOLD, ENCODER_SETTING, Text
from analysis.errors import Refusal
from annotator.actions.tools import store_detections
from annotator.jobs.attempt import Attempt
from annotator.jobs.tool_steps import finish, note_textless_essays, reading
from annotator.language.documents import form_labels
from annotator.language.parse import Parse
from annotator.language.slots import FORMS, article_slots
from annotator.models import Phrase
from annotator.models.detections import Detection
from annotator.queries.corpus import parsed_essays
from annotator.queries.tools import detections, tool_jobs

ROWS_PER_TRANSACTION = 2000


def run(attempt: Attempt) -> None:
    project = attempt.job.project
    names = project.scheme.by_id[project.scheme.outcome].level_names
    if not names.keys() >= set(FORMS):
        raise Refusal(
            "Error detection needs the levels for “the”, “a” and no article, and the scheme no longer has "
            "all three.",
            code="other_forms",
        )
    phrases: list[dict[int, int]] = []  # for each text, the phrases' keys by their heads

    def texts() -> Iterator[Text]:
        for essay in reading(attempt, parsed_essays(project)):
            parse = Parse.from_bytes(essay.parse.data, essay.body.text)
            targets = essay.phrases.filter(is_target=True).values_list("head_start", "pk")
            phrases.append({head: pk for head, pk in targets if head is not None})
            writer, is_native = essay.writer, essay.writer.is_reference
            slots = article_slots(parse, "" if is_native else essay.body.corrected, phrases[-1])
            yield Text(
                essay.given_id, writer.given_id, writer.l1, parse.text, slots, is_native, not is_native
            )

    encoder = Encoder(name) if (name := os.environ.get(ENCODER_SETTING)) else None
    outcome = detect(texts(), FORMS, encoder=encoder, progress=attempt.progress)
    note_textless_essays(project, outcome)
    rows = outcome.tables["detections"]
    rows["phrase"] = [
        phrases[text][head] for text, head in zip(rows["text"], rows["head_start"], strict=True)
    ]
    earlier = tool_jobs(project, "detection").done
    threshold = earlier.result["threshold"] if earlier else DEFAULT_THRESHOLD
    quoted = list(strongest(outcome)["phrase"])
    found = Phrase.objects.in_bulk(quoted)
    labels = form_labels(project.scheme)
    sections = detection_sections(
        outcome,
        {form: labels[names[form]] for form in FORMS},
        [(found[pk].left, found[pk].words, found[pk].right) for pk in quoted],
    )
    _store(attempt, outcome.tables.pop("detections"), threshold)  # their export follows the threshold
    curves = outcome.tables.get("precision_recall", pd.DataFrame(columns=["method"]))
    curve = json.loads(curves[curves["method"] == outcome.method].to_json(orient="records"))
    finish(attempt, outcome, sections, result={"threshold": threshold, "checked": len(rows), "curve": curve})


def _store(attempt: Attempt, rows: pd.DataFrame, threshold: float) -> None:
    # Such as those of writers who have since been marked as natives.
    stale = list(set(detections(attempt.job.project).values_list("pk", flat=True)) - set(rows["phrase"]))
    for start in range(0, max(len(rows), len(stale)), ROWS_PER_TRANSACTION):
        attempt.progress(min(start, len(rows)), len(rows), "Storing the scores")
        batch = slice(start, start + ROWS_PER_TRANSACTION)
        with attempt.writing():
            Detection.objects.filter(pk__in=stale[batch]).delete()
            scored = rows.iloc[batch][["phrase", "expected", "score"]]
            store_detections(scored.itertuples(index=False, name=None), threshold)
