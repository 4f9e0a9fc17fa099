"""What the commands `extract`, `profile`, `identify` and `detect` share."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from pathlib import Path

import click

from analysis.errors import Refusal
lazy from analysis.corpus.documents import Document, Tokens
lazy from analysis.corpus.outcome import Outcome
lazy from annotator.language.extraction import Extraction, extract
lazy from annotator.readers import open_corpus
lazy from annotator.readers.distinct import DistinctEssays
lazy from annotator.readers.records import EssayRecord
lazy from annotator.scheme import default_scheme

PROBLEMS_SHOWN = 5
ESSAY_FILE = click.Path(exists=True, path_type=Path)
essay_files = click.argument("files", nargs=-1, required=True, type=ESSAY_FILE)
output_table = click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The table to write: CSV, or a workbook if the name ends in .xlsx.",
)
output_folder = click.option(
    "-o", "--output", required=True, type=click.Path(file_okay=False, path_type=Path), help="A folder."
)


def distinct_essays(files: Iterable[Path]) -> list[EssayRecord]:
    """A writer in two files is one person, or validation by writer would test on whom it has learnt from."""
    problems: list[object] = []
    with open_corpus(files, default_scheme()) as corpus:
        essays = list(DistinctEssays(corpus, problems.append, files_are_corpora=False))
    for problem in problems[:PROBLEMS_SHOWN]:
        click.echo(f"Warning: {problem}", err=True)
    if len(problems) > PROBLEMS_SHOWN:
        click.echo(f"There are {len(problems) - PROBLEMS_SHOWN:,} more such warnings.", err=True)
    return essays


def extractions(texts: Iterable[str]) -> Iterator[Extraction]:
    return extract(texts, processes=None)


def document(
    essay: EssayRecord, tokens: Tokens, sentences: int = 0, forms: Counter[str] | None = None
) -> Document:
    about = (essay.source, essay.proficiency, essay.topic, essay.is_reference)
    return Document(
        essay.essay_id, essay.writer_id, essay.l1, essay.text, tokens, *about, sentences, forms or {}
    )


def names_of(files: Sequence[Path]) -> str:
    return ", ".join(file.name for file in files) if len(files) < 4 else f"{len(files):,} files"


@contextmanager
def refusals_naming(files: Sequence[Path]) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{names_of(files)}: {refusal.message}", code=refusal.code) from refusal


def refuse_to_replace(inputs: Iterable[Path], outputs: Iterable[Path]) -> None:
    for output, path in product([output for output in outputs if output.exists()], inputs):
        if output.samefile(path):
            raise Refusal(f"The results would replace {path}. Give -o another name.", code="output_is_input")


def say(outcome: Outcome) -> None:
    for label, sentences in (
        ("", outcome.findings),
        ("Warning: ", outcome.warnings),
        ("Note: ", outcome.notes),
    ):
        for sentence in sentences:
            click.echo(label + sentence)
