"""Everything that one command or upload names, read together."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from analysis.errors import Refusal
from annotator.readers import limits
from annotator.readers.coded import CodedTable, holds_codes
from annotator.readers.columns import OTHER, coded_columns, known_headers, with_choices
from annotator.readers.documents import open_document
from annotator.readers.essay_table import EssayTable, essay_columns
from annotator.readers.files import Gatherer, InputFile
from annotator.readers.metadata import MetadataTable
from annotator.readers.reading import Reading
from annotator.readers.records import EssayRecord, Problem
from annotator.readers.tables import open_table
from annotator.scheme import Scheme
from annotator.scheme.definition import fold

LOOSE_FILES = "Essays"  # the corpus name of files that came in no folder


def open_file(path: Path, scheme: Scheme) -> Reading:
    limits.check_file(path)
    return _open(InputFile.alone(path), scheme, known_headers(scheme), {})


def _open(file: InputFile, scheme: Scheme, known: set[str], chosen: Mapping[str, str]) -> Reading:
    try:
        if document := open_document(file, known):
            return document
    except OSError as error:
        raise Refusal(f"{file.name} cannot be read: {error.strerror}.", code="no_file") from error
    table = open_table(file.path, known)
    table.header = with_choices(table.header, chosen, known)
    if holds_codes(table.header, scheme):
        return CodedTable(table, scheme)
    has_texts = "text" in essay_columns(table.header, table.header_place)
    return EssayTable(table) if has_texts else MetadataTable(table)


class Corpus:
    def __init__(
        self, paths: Iterable[Path], scratch: Path, scheme: Scheme, chosen: Mapping[str, str]
    ) -> None:
        self._problems: list[Problem] = []
        self._paths = list(paths)
        known = known_headers(scheme) | set(map(fold, chosen))
        files = Gatherer(scratch, self._warn).gather(self._paths)
        self._files = {_open(file, scheme, known, chosen): file for file in files}
        self.readings = list(self._files)
        self._tables = [reading for reading in self.readings if isinstance(reading, MetadataTable)]
        self._check_choices(chosen, scheme)

    def _warn(self, place: str, message: str) -> None:
        self._problems.append(Problem(place, message))

    def _check_choices(self, chosen: Mapping[str, str], scheme: Scheme) -> None:
        headers = {fold(written) for reading in self.readings for written in reading.columns}
        roles = [*coded_columns(scheme), OTHER]
        for written, role in chosen.items():
            if fold(written) not in headers:
                raise Refusal(f"No table has a column “{written}”.", code="missing_column")
            if role not in roles:
                raise Refusal(
                    f"A column cannot be “{role}”. Use one of: {', '.join(roles)}.", code="bad_value"
                )

    def parts(self) -> Iterator[tuple[str, Reading]]:
        """Each file of essays or codes, with the corpus name that its layout, name or folder suggests."""
        published = next((table.corpus for table in self._tables if table.corpus), "")
        parts = [reading for reading in self.readings if reading.kind != "metadata"]
        if not parts:
            raise self._tables[0].lacks_text() if self._tables else self.nothing_found()
        for table in self._tables:
            table.load()
        stems: dict[str, int] = {}
        for reading in parts:
            file = self._files[reading]
            if reading.columns and not reading.corpus:  # two tables with one name may share ids by chance
                stems[file.path.stem] = count = stems.get(file.path.stem, 0) + 1
                yield file.path.stem + (f" ({count})" if count > 1 else ""), reading
            else:
                yield reading.corpus or published or file.container or LOOSE_FILES, reading
        self._report_tables()

    def essays(self) -> Iterator[tuple[str, EssayRecord]]:
        """Each essay with its part's name, for those who need texts and no codes."""
        essay = None
        for part, reading in self.parts():
            for essay in reading.essays():
                if not essay.text.strip():
                    raise Refusal(
                        f"{essay.place}: the row has codes but no text. Give a table of essays.",
                        code="no_text",
                    )
                yield part, self.described(essay)
        if essay is None:
            raise self.nothing_found()

    def described(self, essay: EssayRecord) -> EssayRecord:
        """With what the metadata tables say. One of essays may name the writer whom another describes."""
        for table in sorted(self._tables, key=lambda table: "essay_id" not in table.columns.values()):
            essay = table.describe(essay)
        return essay

    def _report_tables(self) -> None:
        for table in self._tables:
            if table.is_used:
                table.report_unused_rows()
            elif self._files[table].container:
                self._warn(
                    table.file_name, "it has no texts and describes none of the essays, so it is not used."
                )
            else:
                raise Refusal(
                    f"{table.file_name} has no “text” column, and its ids match none of the essays. Name its "
                    "column of texts “text”, or that of file names or ids “essay_id” or “writer_id”.",
                    code="missing_column",
                )

    def nothing_found(self) -> Refusal:
        names = ", ".join(path.name for path in self._paths[:3])
        cause = f" {self.problems[0]}" if self.problems else ""
        return Refusal(f"{names}: no essays were found.{cause}", code="empty_file")

    @property
    def problems(self) -> list[Problem]:
        return self._problems + [problem for reading in self.readings for problem in reading.problems]


@contextmanager
def open_corpus(
    paths: Iterable[Path], scheme: Scheme, columns: Mapping[str, str] | None = None
) -> Iterator[Corpus]:
    """`columns` maps a header as written to what it holds, where the guess would be wrong."""
    with tempfile.TemporaryDirectory(prefix="npcoder-") as scratch:
        yield Corpus(paths, Path(scratch), scheme, columns or {})
