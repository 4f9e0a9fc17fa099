"""What a project keeps from the people who judge its phrases: who wrote an essay, and its articles."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from annotator.language.masking import SLOT, MaskedText, ShownText
from annotator.models import Essay, Phrase, Role
from annotator.queries.seats import Seat

T = TypeVar("T")

TITLE_LENGTH = 7


def sees_writers(seat: Seat) -> bool:
    """Whether to show L1, level, topic, metadata, and the given ids of essays, writers and phrases."""
    return seat.is_lead or not seat.project.hide_writers


def sees_articles(seat: Seat) -> bool:
    """Whether to show articles, the outcome field, offsets, word counts, review notes and non-targets."""
    return seat.is_lead or not seat.project.hide_articles


def as_coder(seat: Seat) -> Seat:
    """A lead who codes is as open to bias as anyone, and so is shown only what coders are."""
    return replace(seat, role=Role.CODER)


def essay_title(seat: Seat, essay: Essay) -> str:
    return essay.given_id if sees_writers(seat) else opaque_title(essay.key)


def opaque_title(essay_key: str) -> str:
    return f"Essay {essay_key[:TITLE_LENGTH]}"


def shown_values(seat: Seat, values: Mapping[str, T]) -> dict[str, T]:
    """Anything keyed by field id, without the outcome if articles are hidden."""
    hidden = None if sees_articles(seat) else seat.project.scheme.outcome
    return {field: value for field, value in values.items() if field != hidden}


def shown_text(seat: Seat, text: str, phrases: Iterable[Phrase]) -> ShownText:
    """A whole essay, given its phrases. Send `.text`, and offsets only through `.opening` and `.shown`."""
    if sees_articles(seat):
        return ShownText(text)
    targets = [(p.start or 0, p.head_start) for p in phrases if p.is_target and p.head_start is not None]
    return MaskedText(text, targets)


def shown_context(seat: Seat, left: str, words: str, right: str) -> tuple[str, str, str]:
    """A phrase between its contexts. With articles hidden none is left, and the phrase opens with a slot."""
    if sees_articles(seat):
        return left, words, right
    before = left if not left or left[-1].isspace() else f"{left} "
    start, end = len(before), len(before) + len(words)
    last_word = start + words.rstrip().rfind(" ") + 1
    masked = MaskedText(f"{before}{words}\n{right}", [(start, last_word)])
    text, start, end = masked.text, masked.opening(start), masked.shown(end)
    return text[:start], f"{SLOT} {text[start:end]}", text[end:].removeprefix("\n")
