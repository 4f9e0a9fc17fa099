"""The sizes past which a file is refused. Each lies well above what published corpora need."""

from pathlib import Path

from analysis.errors import Refusal

MEGABYTE = 1_000_000

FILE_BYTES = 4_000 * MEGABYTE
UNPACKED_WORKBOOK_BYTES = 2_000 * MEGABYTE
UNPACKED_ZIP_BYTES = 4_000 * MEGABYTE  # all the zips of one import together
ZIP_DEPTH = 2
FILES = 100_000
DOCUMENT_BYTES = 50 * MEGABYTE  # a text, or the XML of one essay, is read whole
METADATA_ROWS = 1_000_000
SHEET_CELLS = 100_000_000  # rows times columns; python-calamine enforces it
COLUMNS = 16_384  # as many as Excel has
ESSAY_CHARACTERS = 200_000  # about 35,000 words
CELL_CHARACTERS = 5_000_000  # a corpus may keep an essay's tagged tokens in one cell
LINE_CHARACTERS = 20_000_000
PROBLEMS_LISTED = 1_000


def check_file(path: Path) -> None:
    if not path.is_file():
        cause = "is a folder, not a file" if path.is_dir() else "does not exist"
        raise Refusal(f"{path} {cause}.", code="no_file")
    size = path.stat().st_size
    if size > FILE_BYTES:
        raise Refusal(
            f"{path.name} has {size // MEGABYTE:,} MB, and the limit is {FILE_BYTES // MEGABYTE:,} MB. "
            "Split it into smaller files.",
            code="too_large",
        )


def check_document(size: int, name: str) -> None:
    if size > DOCUMENT_BYTES:
        raise Refusal(
            f"{name} holds {size // MEGABYTE:,} MB of text, and the limit for such a file is "
            f"{DOCUMENT_BYTES // MEGABYTE:,} MB. Split it into smaller files.",
            code="too_large",
        )


def check_essay(text: str, place: str) -> None:
    if len(text) > ESSAY_CHARACTERS:
        raise Refusal(
            f"{place}: the essay has {len(text):,} characters, and the limit is {ESSAY_CHARACTERS:,}. "
            "If it is several essays, give each its own row or file.",
            code="too_large",
        )
