"""The one definition of a final code.

It is the decided value, else the value of the sole coder or of all coders, else unsettled.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from annotator.batching import batched_by_weight
from annotator.models import Coding, Essay, Phrase, Project, Purpose
from annotator.models.decisions import Decision
from annotator.queries.essays_among import SomeEssays, essays_among
from annotator.scheme import Scheme
from annotator.scheme.rules import with_dependencies

TARGETS_PER_QUERY = 700
PHRASE_COLUMNS = ("pk", "essay_id", "np_id", "is_target", "start", "end", "head_start", "head_end")
CONTEXT, OFFERS = ("left", "words", "right"), ("parsed", "suggested")
CODING_COLUMNS = ("phrase_id", "pk", "coder_id", "is_target", "start", "end", "values", "done", "revision")
DECISION_COLUMNS = ("phrase_id", "is_target", "start", "end", "values", "reopened", "seen", "revision")
# Named tuples of those columns: model instances would take most of an export's time.
PhraseRow = Any
CodingRow = Any
DecisionRow = Any

TARGET, BOUNDARIES = "target", "boundaries"


@dataclass(slots=True)
class FinalCode:
    phrase: PhraseRow
    start: int | None
    end: int | None
    values: dict[str, str]
    unsettled: list[str]  # field ids, TARGET or BOUNDARIES
    is_target: bool = True  # or held to be one by somebody, while TARGET is unsettled
    codings: Sequence[CodingRow] = ()
    decision: DecisionRow | None = None
    passed_over: frozenset[int] = frozenset()  # coders who finished the essay and left it excluded


def final_codes(
    project: Project,
    essays: SomeEssays | None = None,
    *,
    with_excluded: bool = False,
    details: Sequence[str] = (*CONTEXT, *OFFERS),
) -> Iterator[tuple[Essay, list[FinalCode]]]:
    """Each essay, or each of `essays`, with the phrases that are targets, or that somebody holds to be.

    `details` are the columns of each phrase to read beyond PHRASE_COLUMNS. Fewer are quicker.
    """
    chosen = project.essays.all() if essays is None else essays_among(project, essays)
    chosen = chosen.select_related("writer").order_by("pk")
    for batch in batched_by_weight(chosen.iterator(), TARGETS_PER_QUERY, lambda e: e.target_count or 1):
        phrases: dict[int, list[PhraseRow]] = defaultdict(list)
        in_order = Phrase.objects.filter(essay__in=batch).order_by("essay", "head_start", "pk")
        for phrase in in_order.values_list(*PHRASE_COLUMNS, *details, named=True):
            phrases[phrase.essay_id].append(phrase)
        targets = {phrase.pk: phrase.is_target for listed in phrases.values() for phrase in listed}
        codings: dict[int, list[CodingRow]] = defaultdict(list)
        studied = Coding.objects.filter(phrase__essay__in=batch, purpose=Purpose.STUDY)
        for coding in studied.values_list(*CODING_COLUMNS, named=True):
            # A flag or a note alone is no answer.
            if coding.done or coding.values or coding.is_target != targets.get(coding.phrase_id):
                codings[coding.phrase_id].append(coding)
        decided = Decision.objects.filter(phrase__essay__in=batch).values_list(*DECISION_COLUMNS, named=True)
        decisions = {decision.phrase_id: decision for decision in decided}
        for essay in batch:
            finishers = _finishers(phrases[essay.pk], codings)
            codes = [
                settle(project.scheme, phrase, codings[phrase.pk], decisions.get(phrase.pk), finishers)
                for phrase in phrases[essay.pk]
            ]
            yield essay, [code for code in codes if code.is_target or with_excluded]


def _finishers(phrases: Sequence[PhraseRow], codings: dict[int, list[CodingRow]]) -> frozenset[int]:
    """Who has been through all of an essay's targets. A field added since does not undo that."""
    answered = [{c.coder_id for c in codings[phrase.pk]} for phrase in phrases if phrase.is_target]
    return frozenset(set.intersection(*answered) if answered else ())


def settle(
    scheme: Scheme,
    phrase: PhraseRow,
    codings: Sequence[CodingRow],
    decision: DecisionRow | None,
    finishers: frozenset[int],
) -> FinalCode:
    code = FinalCode(phrase, phrase.start, phrase.end, {}, [], phrase.is_target, codings, decision)
    if not codings and decision is None:
        return code
    holders = [coding for coding in codings if coding.is_target]
    if not phrase.is_target:
        code.passed_over = finishers - {coding.coder_id for coding in codings}
    if decision and decision.is_target is not None:
        code.is_target = decision.is_target
    elif codings:
        code.is_target = bool(holders)
        if holders and (len(holders) < len(codings) or code.passed_over):
            code.unsettled.append(TARGET)
    if not code.is_target:
        return code

    spans = {(coding.start, coding.end) for coding in holders}
    if decision and decision.start is not None:
        code.start, code.end = decision.start, decision.end
    elif len(spans) == 1:
        code.start, code.end = spans.pop()
    elif spans:
        code.unsettled.append(BOUNDARIES)

    if decision is None and holders and all(other.values == holders[0].values for other in holders[1:]):
        code.values = holders[0].values
    else:
        code.values, disputed = _settle_values(scheme, holders, decision)
        code.unsettled += disputed
    return code


def _settle_values(
    scheme: Scheme, holders: Sequence[CodingRow], decision: DecisionRow | None
) -> tuple[dict[str, str], list[str]]:
    decided, reopened = (decision.values, decision.reopened) if decision else ({}, {})
    levels: dict[str, set[str]] = defaultdict(set)
    for coding in holders:
        for field, level in coding.values.items():
            levels[field].add(level)
    levels.update({field: {level} for field, level in decided.items()})
    # A level that only followed from an overruled answer was nobody's choice.
    for rule in scheme.dependencies:
        if rule.on_field in decided:
            levels[rule.field].discard(rule.level)
    agreed = {field: min(given) for field, given in levels.items() if len(given) == 1}
    # An answer that was overruled or disputed must not win just because a split cleared the other.
    for field in (reopened.keys() & agreed.keys()) - decided.keys():
        contested = {scheme.current_level(field, level) for level in reopened[field]}
        if agreed[field] in contested or any(field not in coding.values for coding in holders):
            del agreed[field]
    values = with_dependencies(scheme, agreed)
    return values, [field.id for field in scheme.fields if levels[field.id] and field.id not in values]
