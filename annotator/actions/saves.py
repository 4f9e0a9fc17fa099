"""One coder's save of one phrase, which may arrive late, twice, or after another tab's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from django.db import transaction

from analysis.errors import Refusal
from annotator.actions.codings import blank_coding, revise, stale, store_revisions
from annotator.actions.locks import hold_scheme
from annotator.errors import Conflict
from annotator.language.context import in_context
from annotator.language.masking import Span, form_in
from annotator.models import Change, Coding, Phrase
from annotator.queries.offers import levels_offered
from annotator.queries.worksheet import Worksheet
from annotator.scheme import Scheme
from annotator.scheme.rules import check_values, missing_fields, with_dependencies

LONGEST_WAIT = timedelta(days=30)


@dataclass(frozen=True)
class Save:
    """The API's SaveSerializer describes the parts. None leaves a part as it is."""

    revision: int
    is_target: bool
    values: Mapping[str, str]
    reason: str = ""
    span: Sequence[int] | None = None
    flagged: bool | None = None
    note: str | None = None
    id: str = ""
    follows: Sequence[str] = ()
    receipt: str = ""
    waited: float = 0
    purpose: str | None = None
    articles_hidden: bool | None = None


@transaction.atomic
def save_coding(sheet: Worksheet, phrase: Phrase, save: Save) -> Coding:
    project = sheet.seat.project
    hold_scheme(project, only_for=phrase)
    save = replace(save, values=project.scheme.current_values(save.values))
    _check(sheet, phrase, save)
    coding = sheet.own_coding(phrase) or _blank(sheet, phrase)
    if save.id and save.id == coding.save_id:
        return coding
    is_current = coding.revision == save.revision or coding.save_id in save.follows
    # However long a save waited, a coding's history must stay in order.
    earliest = coding.updated_at if coding.pk else coding.updated_at - LONGEST_WAIT
    # A save that changes nothing is no conflict, whatever it saw.
    if revise(coding, sheet.seat.project.scheme, _decided(sheet, phrase, coding, save)):
        if not is_current:
            raise stale()
        coding.save_id = save.id
        waited = min(save.waited, (coding.updated_at - earliest).total_seconds())
        decided_at = coding.updated_at - timedelta(seconds=waited)
        store_revisions([coding], origin=Change.Origin.CODING, by=sheet.seat.user, at=decided_at)
    return coding


@transaction.atomic
def save_at_word(sheet: Worksheet, shown_offset: int, save: Save) -> tuple[Phrase, Coding]:
    """Code the phrase that a word heads, adding it if need be. The answer never says which happened."""
    _check_offsets(sheet, save)
    word = sheet.word_at(shown_offset)
    if word is None:
        raise Refusal("A phrase needs a word as its head.", code="no_word")
    phrase = sheet.phrase_headed_at(word[0]) or _add_phrase(sheet, word)
    if save.span is None and not sheet.is_for_all(phrase) and sheet.own_coding(phrase) is None:
        save = replace(save, span=[sheet.shown.shown(edge) for edge in word])
    return phrase, save_coding(sheet, phrase, save)


def _add_phrase(sheet: Worksheet, head: Span) -> Phrase:
    """It holds only its head: everything else is the coder's own, and stays in their coding."""
    essay, (start, end) = sheet.essay, head
    if essay.sampled_until is not None and start >= essay.sampled_until:
        raise Refusal("This word lies beyond the end of the sample.", code="beyond_sample")
    left, word, right = in_context(essay.body.text, start, end)
    sibling = essay.phrases.values_list("np_id", flat=True).first() or ""
    prefix = sibling.rpartition("#")[0] or essay.given_id
    details = {"np_id": f"{prefix}#{start}", "start": start, "end": end, "head_end": end}
    details |= {"lemma": word.lower(), "left": left, "words": word, "right": right}
    return Phrase.objects.get_or_create(
        essay=essay, head_start=start, defaults=details | {"is_target": False, "added": True}
    )[0]


def _blank(sheet: Worksheet, phrase: Phrase) -> Coding:
    coding = blank_coding(phrase, sheet.seat.user)
    coding.purpose = sheet.sitting.purpose
    return coding


def _check(sheet: Worksheet, phrase: Phrase, save: Save) -> None:
    scheme = sheet.seat.project.scheme
    if save.purpose not in (None, sheet.sitting.purpose):
        raise Conflict(
            f"This was coded for {save.purpose}, but the essay is now yours for {sheet.sitting.purpose}.",
            code="purpose_changed",
        )
    check_values(scheme, save.values)
    # Taking back a phrase that one added or restored needs no reason.
    needs_reason = not save.is_target and (phrase.is_target or save.reason not in ("", phrase.reason))
    if needs_reason and save.reason not in scheme.exclusion_reasons:
        reasons = ", ".join(scheme.exclusion_reasons)
        raise Refusal(f"An excluded phrase needs one of these reasons: {reasons}.", code="unknown_reason")


def _check_offsets(sheet: Worksheet, save: Save) -> None:
    if save.articles_hidden not in (None, sheet.hides_articles):
        raise Conflict(
            "The project began or ceased to hide articles, so the words have moved. Repeat this repair.",
            code="text_changed",
        )


def _decided(sheet: Worksheet, phrase: Phrase, coding: Coding, save: Save) -> dict[str, Any]:
    scheme = sheet.seat.project.scheme
    start, end = (coding.start, coding.end) if save.span is None else _span(sheet, phrase, coding, save)
    values = _settled(scheme, save.values, before=coding.values)
    offer = with_dependencies(scheme, levels_offered(sheet.seat, sheet.sitting, phrase, save.receipt))
    if sheet.hides_articles:
        form = _hidden_form(sheet, phrase, coding, start)
        values[scheme.outcome] = offer[scheme.outcome] = form
    missing = missing_fields(scheme, values)
    if sheet.sitting.starts_empty and all(field.is_flag and field.fill == "prefilled" for field in missing):
        values |= {field.id: "no" for field in missing}
    accepted = [
        field
        for field, level in values.items()
        if (field in coding.accepted if level == coding.values.get(field) else level == offer.get(field))
    ]
    optional = {"flagged": save.flagged, "note": save.note}
    decided = {"is_target": save.is_target, "reason": save.reason, "start": start, "end": end}
    decided |= {name: value for name, value in optional.items() if value is not None}
    return decided | {"values": values, "accepted": accepted}


def _settled(scheme: Scheme, values: Mapping[str, str], *, before: Mapping[str, str]) -> dict[str, str]:
    """Imported values may break a rule. They stand until one of the rule's own fields is changed."""
    touched = tuple(
        rule
        for rule in scheme.dependencies
        if any(values.get(field) != before.get(field) for field in (rule.field, rule.on_field))
    )
    return with_dependencies(replace(scheme, dependencies=touched), values)


def _span(sheet: Worksheet, phrase: Phrase, coding: Coding, save: Save) -> Span:
    _check_offsets(sheet, save)
    shown, (start, end) = sheet.shown, save.span or ()
    head_start, head_end = phrase.head_start, phrase.head_end
    if (
        head_start is None
        or head_end is None
        or not start < end <= len(shown.text)
        or start >= shown.shown(head_end)
        or end <= shown.shown(head_start)
    ):
        raise Refusal("A phrase must lie within the essay and hold its head noun.", code="bad_span")
    first, last = shown.before_cut(start), shown.before_cut(end)
    # With articles cut, several offsets are shown as one. An edge that was not moved keeps its own.
    stored: list[Coding | Phrase] = [coding] if coding.pk else []
    for known in stored if phrase.added else [*stored, phrase]:
        if known.start is not None and shown.opening(known.start) == start:
            first = known.start
        if known.end is not None and shown.shown(known.end) == end:
            last = known.end
    return min(first, head_start), max(last, head_end)


def _hidden_form(sheet: Worksheet, phrase: Phrase, coding: Coding, start: int | None) -> str:
    """The coder cannot see the article, so it is read from the text, and again when the start moves."""
    outcome = sheet.seat.project.scheme.outcome
    for known_start, known in ((coding.start, coding.values), (phrase.start, phrase.parsed)):
        if start == known_start and outcome in known:
            return known[outcome]
    return form_in(sheet.essay.body.text[start : phrase.head_start])
