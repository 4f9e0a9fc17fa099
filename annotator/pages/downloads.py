"""Downloads that pass through a temporary file, so that memory stays flat and a refusal comes first."""

import tempfile
from collections.abc import Sequence
from contextlib import ExitStack

from django.http import FileResponse, Http404

from analysis.spreadsheets import Sheet, write_csv, write_xlsx


def sheets_download(sheets: Sequence[Sheet], stem: str, extension: str) -> FileResponse:
    """A workbook of all the sheets, or the first as CSV."""
    if extension not in ("xlsx", "csv"):
        raise Http404
    with ExitStack() as on_failure:
        file = on_failure.enter_context(tempfile.TemporaryFile())
        if extension == "xlsx":
            write_xlsx(file, sheets)
        else:
            write_csv(file, sheets[0].columns, sheets[0].rows)
        on_failure.pop_all()  # the response closes it
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{stem}.{extension}")


def without_withheld(stem: str, count: int) -> str:
    """A CSV file has only its name to say that it is not whole."""
    return f"{stem}-without-{count}-withheld-essay{'s' * (count != 1)}" if count else stem
