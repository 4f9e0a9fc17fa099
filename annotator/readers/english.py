"""Whether a text is English, judged by words that no writer of it can do without."""

import re

# Those that neighbouring languages share (a, in, is, to, on, me, so, was) are left out.
_COMMON = frozenset(
    """the and of that it you he she they my your his their our this these are were be have has had not with
    for from at but or because if when what which who there can would should does very about some many like
    people go get""".split()  # noqa: SIM905
)
_WORD = re.compile(r"[^\W\d_]+")
_CHARACTERS_EXAMINED = 2_000
_FEWEST_WORDS = 20
_LEAST_SHARE = 0.045


def looks_english(text: str) -> bool:
    opening = text[:_CHARACTERS_EXAMINED].lower()
    words = _WORD.findall(opening)
    letters = "".join(words)
    if 2 * len(letters.encode("ascii", "ignore")) <= len(letters):
        return False
    return len(words) < _FEWEST_WORDS or sum(map(_COMMON.__contains__, words)) >= _LEAST_SHARE * len(words)
