"""A text as it reads with its articles taken out, for people who must not see them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from annotator.language.words import ARTICLES, DEMONSTRATIVES, POSSESSIVES, QUANTIFIERS, words

SLOT = "▢"

Span = tuple[int, int]

_NUMERALS = words(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety "
    "zero dozen hundred thousand million billion"
)
_DEGREES = words("more most less least")  # they belong to an adjective, unless the head is next
_DETERMINERS = {*DEMONSTRATIVES, *POSSESSIVES, *QUANTIFIERS} - _DEGREES
# Not within “out-of-the-way”, “U.S.A” or “a.m.”.
_ARTICLE = re.compile(r"(?<!\w)(?<!\w[-'’&])(?<!\b\w\.)(?a:the|an|a(?!\.\w))(?![-'’&]?\w)\s*", re.IGNORECASE)
_WHOLE_WORD = re.compile(r"(?<!\w)(?<!\w[-'’&])([^\W\d]+(?:-[^\W\d]+)*|\d[\d,.-]*)\s+")
_POSSESSOR = re.compile(r"[^\"“‘]*?\w(?:['’]s|(?<=s)['’])\s+", re.IGNORECASE)
_OPENING_APOSTROPHE = re.compile(r"(?<!\w)'")
_OPENING_ARTICLE = re.compile(r"(?:the|an?)\s+", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?:^|[.!?\n])[\s\"'”’)]*$")
_OPENING_MARKS = "\"'“‘(["


class ShownText:
    """A text with some stretches cut out, and the way between its offsets and the original's."""

    def __init__(self, original: str, cuts: Sequence[Span] = ()) -> None:
        self._starts = [start for start, _ in cuts]
        self._removed = [0, *accumulate(end - start for start, end in cuts)]
        self._seams = [start - before for start, before in zip(self._starts, self._removed, strict=False)]
        kept = zip([0, *(end for _, end in cuts)], [*self._starts, len(original)], strict=True)
        self.text = "".join(original[start:end] for start, end in kept)

    def shown(self, offset: int) -> int:
        passed = bisect_right(self._starts, offset)
        return max(offset - self._removed[passed], self._seams[passed - 1]) if passed else offset

    def opening(self, start: int) -> int:
        """Where a phrase that starts at this offset of the original is shown to start."""
        return self.shown(start)

    def before_cut(self, shown: int) -> int:
        """The original offset. A phrase that starts here takes in the cut; one that ends here does not."""
        return shown + self._removed[bisect_left(self._seams, shown)]

    def after_cut(self, shown: int) -> int:
        """The original offset of the character that is shown here."""
        return shown + self._removed[bisect_right(self._seams, shown)]


class MaskedText(ShownText):
    """The same whichever article each target had, or none. `targets` are (start, head start) pairs."""

    def __init__(self, original: str, targets: Iterable[Span] = ()) -> None:
        targets = list(targets)
        cuts = _merged([*_articles(original, targets), *_determiners(original, targets)])
        super().__init__(original, cuts)
        # “The dog” must read like “Dogs”: a small letter would show where a capital was cut.
        capitals = {self.shown(start) for start, _ in cuts if original[start].isupper()}
        openings = {self.opening(start) for start, _ in targets}
        capitals |= {at for at in openings if _SENTENCE_END.search(self.text[max(0, at - 8) : at])}
        self.text = _capitalised(self.text, capitals)

    def opening(self, start: int) -> int:
        # Only a phrase with an article could start before a quotation mark, so all of them do.
        at = self.shown(start)
        while at and self.text[at - 1] in _OPENING_MARKS and not self.text[at - 2 : at - 1].isalnum():
            at -= 1
        return at


def form_in(opening_words: str) -> str:
    """The form of a phrase, given its words before the head."""
    found = _ARTICLE.search(opening_words)
    return ARTICLES[found[0].strip().casefold()] if found else "ZA"


def _articles(text: str, targets: Sequence[Span]) -> Iterator[Span]:
    heads = {head for _, head in targets}
    before_heads = {at for start, head in targets for at in range(start, head)}
    for start, head in targets:
        if own := _OPENING_ARTICLE.match(text, start, head):  # even if it clings to the word before
            yield own.span()
    for found in _ARTICLE.finditer(text):
        at = found.start()
        is_letter = found[0].strip() == "A" and text[max(0, at - 2) : at].rstrip(" ").isalpha()  # vitamin A
        if at not in heads and (at in before_heads or not is_letter):
            yield found.span()


def _determiners(text: str, targets: Sequence[Span]) -> Iterator[Span]:
    """“Two towns” and “boy’s dog” are targets only with an article, so they would give it away."""
    heads = {head for _, head in targets}
    for start, head in targets:
        for found in _WHOLE_WORD.finditer(text, start, head):
            word = found[1].lower()
            is_number = word[0].isdigit() or _NUMERALS.issuperset(word.split("-"))
            is_amount = word in _DEGREES and found.end() == head
            if (is_number or is_amount or word in _DETERMINERS) and found.start() not in heads:
                yield found.span()
        # A possessor that is a target must stay. The article is then its own, and has its slot.
        owner = _POSSESSOR.match(text, start, head)
        if owner and heads.isdisjoint(range(*owner.span())) and not _OPENING_APOSTROPHE.search(owner[0]):
            yield owner.span()


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _capitalised(text: str, offsets: Iterable[int]) -> str:
    letters = list(text)
    for at in offsets:
        while at < len(text) and text[at] in _OPENING_MARKS:
            at += 1
        if at < len(text):
            letters[at] = text[at].upper()[0]  # one character for one, so that offsets hold
    return "".join(letters)
