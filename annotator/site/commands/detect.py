import os
from collections.abc import Iterator
from pathlib import Path

import click

from analysis.detection.slots import DEFAULT_THRESHOLD, ENCODER_SETTING, EXPORT_COLUMNS, THRESHOLDS, Text
from analysis.errors import Refusal
from annotator.site import essay_files as shared
lazy from analysis.detection.encoder import Encoder
lazy from analysis.detection.pipeline import detect
lazy from analysis.detection.report import detection_sections, strongest
lazy from analysis.spreadsheets import Sheet, write_table
lazy from annotator.language.context import in_context
lazy from annotator.language.documents import form_labels
lazy from annotator.language.slots import FORMS, article_slots
lazy from annotator.readers.records import EssayRecord
lazy from annotator.scheme import default_scheme


@click.command("detect")
@shared.essay_files
@click.option(
    "--natives", multiple=True, required=True, type=shared.ESSAY_FILE, help="Native essays; may be repeated."
)
@click.option(
    "--corrected", multiple=True, type=shared.ESSAY_FILE, help="Essays with a text_corrected column."
)
@click.option(
    "--encoder",
    metavar="MODEL",
    envvar=ENCODER_SETTING,
    help="A RoBERTa model or its folder, such as FacebookAI/roberta-base. With --corrected it gives "
    "better flags, slowly.",
)
@shared.output_table
@click.option(
    "--threshold",
    type=click.FloatRange(THRESHOLDS[0], 1),
    default=DEFAULT_THRESHOLD,
    show_default=True,
    help="The score from which a phrase is flagged.",
)
@click.option("--report", type=click.Path(file_okay=False, path_type=Path), help="A folder for a report.")
def command(
    files: tuple[Path, ...],
    natives: tuple[Path, ...],
    corrected: tuple[Path, ...],
    encoder: str | None,
    output: Path,
    threshold: float,
    report: Path | None,
) -> None:
    """Flag likely article errors, from native usage and teachers' corrections."""
    if not encoder:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its products are sparse, and threads only wait

    shared.refuse_to_replace([*files, *natives, *corrected], [output])
    if not output.parent.is_dir():
        raise Refusal(f"The folder {output.parent} does not exist. Make it first.", code="no_folder")
    essays = shared.distinct_essays(files)
    texts = _texts(essays, _natives(natives), _corrected(corrected))
    model = Encoder(encoder) if encoder else None
    with shared.refusals_naming([*files, *natives]):
        outcome = detect(texts, FORMS, encoder=model, test_natives=report is not None)
    if not corrected and any(essay.text_corrected for essay in essays):
        outcome.notes.append(
            "These essays have corrected texts. To learn from them, name the file with --corrected."
        )
    rows = outcome.tables["detections"]

    def lines() -> Iterator[list[object]]:
        chosen = rows[["text", "start", "end", "head_start", "form", "expected", "score"]]
        for text, start, end, head, form, expected, score in chosen.itertuples(index=False, name=None):
            essay, flagged = essays[text], "yes" if score >= threshold else "no"
            about = f"{essay.essay_id}#{head}", essay.writer_id, essay.l1, essay.source
            yield [
                essay.essay_id,
                start,
                head,
                form,
                expected,
                score,
                flagged,
                *about,
                *in_context(essay.text, start, end),
            ]

    write_table(output, Sheet("Detections", EXPORT_COLUMNS, lines()))
    if report:
        quoted = strongest(outcome)[["text", "start", "end"]].itertuples(index=False, name=None)
        contexts = [in_context(essays[text].text, start, end) for text, start, end in quoted]
        sections = detection_sections(outcome, form_labels(default_scheme()), contexts)
        del outcome.tables["detections"]
        outcome.save(report, sections, title=f"Error detection: {shared.names_of(files)}")
    shared.say(outcome)
    click.echo(f"Flagged {(rows['score'] >= threshold).sum():,} of {len(rows):,} noun phrases in {output}.")


def _natives(files: tuple[Path, ...]) -> list[EssayRecord]:
    """A mixed file gives its reference group, and one that names no L1 is taken at the user's word."""
    natives = []
    for file in files:
        essays = shared.distinct_essays([file])
        found = [e for e in essays if e.is_reference] or (essays if not any(e.l1 for e in essays) else [])
        if not found:
            raise Refusal(
                f"{file.name} has no native essays. Their l1 must be English, or their is_reference yes.",
                code="no_natives",
            )
        natives += found
    return natives


def _corrected(files: tuple[Path, ...]) -> list[EssayRecord]:
    corrected = []
    for file in files:
        if not (found := [essay for essay in shared.distinct_essays([file]) if essay.text_corrected]):
            raise Refusal(
                f"{file.name} has no corrections. Put each essay’s corrected text in a “text_corrected” "
                "column.",
                code="no_corrections",
            )
        corrected += found
    return corrected


def _texts(
    checked: list[EssayRecord], natives: list[EssayRecord], corrected: list[EssayRecord]
) -> Iterator[Text]:
    """The checked essays come first. A text that plays several parts is parsed and learned from once."""
    native_texts = {essay.text: essay for essay in natives}
    corrections = {essay.text: essay for essay in corrected}
    known = {essay.text for essay in checked}
    essays = [*checked, *(essay for text, essay in (native_texts | corrections).items() if text not in known)]
    for number, found in enumerate(shared.extractions(essay.text for essay in essays)):
        essay = essays[number]
        read = corrections.pop(essay.text, None)
        slots = article_slots(found.parse, read.text_corrected if read else "")
        is_native = native_texts.pop(essay.text, None) is not None
        writer = (read or essay).writer_id  # the id under which the writer's other corrections go
        yield Text(essay.essay_id, writer, essay.l1, essay.text, slots, is_native, number < len(checked))
