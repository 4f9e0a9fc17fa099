from collections.abc import Iterator
from itertools import tee
from pathlib import Path

import click

from annotator.site.essay_files import essay_files, output_table, refuse_to_replace
lazy from analysis.errors import Refusal
lazy from analysis.spreadsheets import Sheet, write_table
lazy from annotator.language.context import in_context
lazy from annotator.language.extraction import extract
lazy from annotator.readers import open_corpus
lazy from annotator.readers.distinct import DistinctEssays
lazy from annotator.scheme import default_scheme

ESSAY_COLUMNS = ("essay_id", "writer_id", "l1", "proficiency")
PHRASE_COLUMNS = ("start", "end", "head_start", "head_end", "left", "phrase", "right")
TRAILING_COLUMNS = ("source", "is_reference", "topic", "lemma", "review")


@click.command()
@essay_files
@output_table
@click.option(
    "--processes",
    type=click.IntRange(min=1),
    help="How many essays to parse at once. Default: one per core, as far as memory allows.",
)
@click.option("--source", default="", help="Take all the files for one corpus, of this name.")
def command(files: tuple[Path, ...], output: Path, processes: int | None, source: str) -> None:
    """List the target noun phrases of essays, with parse fields and suggestions."""
    refuse_to_replace(files, [output])
    if not output.parent.is_dir():
        raise Refusal(f"The folder {output.parent} does not exist. Make it first.", code="no_folder")
    fields = default_scheme().fields
    written = 0

    def rows(distinct: DistinctEssays) -> Iterator[list[str | int]]:
        nonlocal written
        essays, to_parse = tee(distinct)
        extractions = extract((essay.text for essay in to_parse), processes=processes)
        for extraction, essay in zip(extractions, essays, strict=True):
            for found in extraction.candidates:
                if found.is_target:
                    written += 1
                    levels = found.values | {field: level for field, (level, _) in found.suggestions.items()}
                    yield [
                        f"{distinct.name_of(essay)}#{found.head_start}",
                        *(getattr(essay, column) for column in ESSAY_COLUMNS),
                        *(found.start, found.end, found.head_start, found.head_end),
                        *in_context(essay.text, found.start, found.end),
                        *(field.level_names[levels[field.id]] for field in fields),
                        *(essay.source, "yes" if essay.is_reference else "no", essay.topic),
                        *(found.lemma, found.review),
                    ]

    names = (field.name for field in fields)
    columns = ["np_id", *ESSAY_COLUMNS, *PHRASE_COLUMNS, *names, *TRAILING_COLUMNS]
    with open_corpus(files, default_scheme()) as corpus:
        distinct = DistinctEssays(corpus, lambda problem: click.echo(problem, err=True), source.strip())
        write_table(output, Sheet("NPs", columns, rows(distinct)))
    click.echo(f"Wrote {written:,} noun phrases from {len(distinct):,} essays to {output}.")
