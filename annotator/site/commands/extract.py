import os
from collections.abc import Iterator
from itertools import tee
from pathlib import Path

import click

ESSAY_COLUMNS = ("essay_id", "writer_id", "l1", "proficiency")
PHRASE_COLUMNS = ("start", "end", "head_start", "head_end", "left", "phrase", "right")
MOST_PROCESSES_BY_DEFAULT = 4  # each holds its own copy of the model


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The table to write: CSV, or a workbook if the name ends in .xlsx.",
)
@click.option(
    "--processes",
    type=click.IntRange(min=1),
    default=lambda: min(os.cpu_count() or 1, MOST_PROCESSES_BY_DEFAULT),
    help=f"How many essays to parse at once. Default: one per core, up to {MOST_PROCESSES_BY_DEFAULT}.",
)
def command(files: tuple[Path, ...], output: Path, processes: int) -> None:
    """List the target noun phrases of essays, with parse fields and suggestions."""
    from analysis.errors import Refusal
    from analysis.spreadsheets import Sheet, write_table
    from annotator.language.context import in_context
    from annotator.language.extraction import extract
    from annotator.readers import read_essays
    from annotator.scheme import default_scheme

    if output.exists() and any(output.samefile(file) for file in files):
        raise Refusal(f"{output} holds the essays. Give -o another name.", code="output_is_input")
    if not output.parent.is_dir():
        raise Refusal(f"The folder {output.parent} does not exist. Make it first.", code="no_folder")
    fields = default_scheme().fields
    places: dict[str, str] = {}
    written = 0

    def rows() -> Iterator[list[str | int]]:
        nonlocal written
        essays, to_parse = tee(read_essays(files, lambda problem: click.echo(problem, err=True)))
        extractions = extract((essay.text for essay in to_parse), processes=processes)
        for extraction, essay in zip(extractions, essays, strict=True):
            if essay.essay_id in places:
                raise Refusal(
                    f"{essay.place}: the essay id “{essay.essay_id}” is also in {places[essay.essay_id]}, so "
                    "their noun phrases would share ids. Rename one, or extract the files one at a time.",
                    code="repeated_essay_id",
                )
            places[essay.essay_id] = essay.place
            for found in extraction.candidates:
                if found.is_target:
                    written += 1
                    levels = found.values | {field: level for field, (level, _) in found.suggestions.items()}
                    yield [
                        f"{essay.essay_id}#{found.head_start}",
                        *(getattr(essay, column) for column in ESSAY_COLUMNS),
                        *(found.start, found.end, found.head_start, found.head_end),
                        *in_context(essay.text, found.start, found.end),
                        *(field.level_names[levels[field.id]] for field in fields),
                        essay.topic,
                        found.lemma,
                        found.review,
                    ]

    names = (field.name for field in fields)
    columns = ["np_id", *ESSAY_COLUMNS, *PHRASE_COLUMNS, *names, "topic", "lemma", "review"]
    write_table(output, Sheet("NPs", columns, rows()))
    click.echo(f"Wrote {written:,} noun phrases from {len(places):,} essays to {output}.")
