"""What a project keeps from the people who judge its phrases: who wrote an essay, and its articles."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from annotator.language.context import in_context
from annotator.language.masking import SLOT, MaskedText, ShownText, Span
from annotator.models import Essay, Phrase, Role
from annotator.queries.seats import Seat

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


def shown_values[T](seat: Seat, values: Mapping[str, T]) -> dict[str, T]:
    """Anything keyed by field id, without the outcome if articles are hidden."""
    hidden = None if sees_articles(seat) else seat.project.scheme.outcome
    return {field: value for field, value in values.items() if field != hidden}


def shown_text(seat: Seat, essay: Essay) -> ShownText:
    """Send `.text`, and offsets only through `.opening` and `.shown`."""
    text = essay.body.text
    return ShownText(text) if sees_articles(seat) else MaskedText(text, slots([essay.pk])[essay.pk])


def slots(essays: Iterable[int]) -> dict[int, list[Span]]:
    """Per essay, the start and head of each target by the parser.

    Every page masks by these, whatever people made of them. A word cut here and shown there would tell.
    """
    targets = Phrase.objects.filter(
        essay__in=essays, is_target=True, start__isnull=False, head_start__isnull=False
    )
    found: dict[int, list[Any]] = defaultdict(list)
    for essay, start, head in targets.values_list("essay", "start", "head_start"):
        found[essay].append((start, head))
    return found


def quotation(seat: Seat, shown: ShownText | None, phrase: Any) -> tuple[str, str, str]:
    """A phrase's stored contexts have a fixed width, which cut articles would be seen to have filled."""
    if sees_articles(seat) or shown is None or phrase.start is None or phrase.end is None:
        return shown_context(seat, phrase.left, phrase.words, phrase.right)
    left, words, right = in_context(shown.text, shown.opening(phrase.start), shown.shown(phrase.end))
    return left, f"{SLOT} {words}", right


def shown_context(seat: Seat, left: str, words: str, right: str) -> tuple[str, str, str]:
    """For a phrase without an essay’s text. With articles hidden none is left, and it opens with a slot."""
    if sees_articles(seat):
        return left, words, right
    before = left if not left or left[-1].isspace() else f"{left} "
    start, end = len(before), len(before) + len(words)
    last_word = start + words.rstrip().rfind(" ") + 1
    masked = MaskedText(f"{before}{words}\n{right}", [(start, last_word)])
    text, start, end = masked.text, masked.opening(start), masked.shown(end)
    return text[:start], f"{SLOT} {text[start:end]}", text[end:].removeprefix("\n")
