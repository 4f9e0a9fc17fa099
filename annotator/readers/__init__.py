"""Files in, records out. Each format has a `Reading`, and a `Corpus` reads several files together."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from annotator.readers.corpus import Corpus, open_corpus, open_file
from annotator.readers.reading import Reading
from annotator.readers.records import EssayRecord, Problem
from annotator.scheme import default_scheme

__all__ = ["Corpus", "Reading", "open_corpus", "open_file", "read_essays"]


def read_essays(
    paths: Iterable[Path], on_problem: Callable[[Problem], None] = lambda problem: None
) -> Iterator[EssayRecord]:
    """The essays of files, folders and zips, each with a text. Problems are reported after the last."""
    with open_corpus(paths, default_scheme()) as corpus:
        yield from (essay for _, essay in corpus.essays())
        for problem in corpus.problems:
            on_problem(problem)
