"""A CSV file without surprises, read by pandas, which is quick but forgives too much."""

import re
from io import BytesIO
from pathlib import Path

lazy import numpy as np
lazy import pandas as pd
lazy from pandas import DataFrame

from analysis.spreadsheets import unescape
from annotator.readers.decoding import UNREADABLE, open_text
from annotator.readers.tables.table import Header


def regular_frame(path: Path, encoding: str, separator: str, header: Header) -> DataFrame | None:
    """None for a file with a short, long, empty or badly quoted row, which must be read row by row."""
    with open_text(path, encoding) as file:
        text = file.read().rstrip("\n")
    inside = f"[^{re.escape(separator)}\\n]"
    outline = re.sub(f'"(?<!{inside}")[^"]*+(?:""[^"]*+)*+"(?!{inside})', "", text)  # without quoted cells
    rows, width = outline.count("\n") + 1, len(header.cells)
    if '"' in outline or UNREADABLE in text or outline.count(separator) != rows * (width - 1):
        return None
    try:
        frame = pd.read_csv(BytesIO(text.encode()), sep=separator, header=None, dtype="str", na_filter=False)
    except ValueError:
        return None
    if frame.shape != (rows, width) or rows <= header.number:
        return None
    frame = frame.set_axis(range(1, rows + 1)).iloc[header.number :]
    for column in range(width):
        cells = np.asarray(frame[column]).tolist()
        odd = {cell for cell in set(cells) if cell != cell.strip() or cell[:1] == "'"}
        if odd:
            frame[column] = pd.array([unescape(c).strip() if c in odd else c for c in cells], dtype="str")
    if (frame[0] == header.cells[0].strip()).any():  # perhaps the header again
        return None
    unnamed = frame[frame[0] == ""]
    return None if (unnamed == "").all(axis="columns").any() else frame
