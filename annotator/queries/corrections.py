"""An essay's text cut at its teachers' corrections."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate

from annotator.models import EssayText
from annotator.readers.records import Correction

MOST_TOKENS_COMPARED = 6_000  # comparing takes time with the square of the length
_TOKEN = re.compile(r"\w+\s*|\W\s*")


def corrected_segments(body: EssayText) -> list[tuple[str, Correction | None]]:
    """The learner's words in order, each stretch with its correction if it has one."""
    corrections = [Correction(*cells) for cells in body.corrections] or _differences(
        body.text, body.corrected
    )
    segments: list[tuple[str, Correction | None]] = []
    done = 0
    for correction in corrections:
        start, end = max(done, correction.start), max(done, correction.end)
        segments += [(body.text[done:start], None), (body.text[start:end], correction)]
        done = end
    return [*segments, (body.text[done:], None)]


def _differences(text: str, corrected: str) -> Iterator[Correction]:
    before, after = _TOKEN.findall(text), _TOKEN.findall(corrected)
    if not after or len(before) + len(after) > MOST_TOKENS_COMPARED:
        return
    offsets = [0, *accumulate(map(len, before))]
    matcher = SequenceMatcher(None, list(map(str.strip, before)), list(map(str.strip, after)))
    for operation, first, last, new_first, new_last in matcher.get_opcodes():
        if operation != "equal":
            end = offsets[first] + len(text[offsets[first] : offsets[last]].rstrip())
            yield Correction(offsets[first], end, "".join(after[new_first:new_last]).strip())
