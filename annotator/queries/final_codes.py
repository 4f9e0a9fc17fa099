"""The one definition of a final code: the value of the sole coder or of all coders, else unsettled."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from annotator.models import Coding, Essay, Phrase, Project, Purpose

ESSAYS_PER_QUERY = 100
PHRASE_COLUMNS = (
    *("pk", "essay_id", "np_id", "is_target", "start", "end", "head_start", "head_end"),
    *("left", "words", "right", "parsed", "suggested"),
)
CODING_COLUMNS = ("phrase_id", "coder_id", "is_target", "start", "end", "values", "done")
# Named tuples of those columns: model instances would take most of an export's time.
PhraseRow = Any
CodingRow = Any

TARGET, BOUNDARIES = "target", "boundaries"


@dataclass(slots=True)
class FinalCode:
    phrase: PhraseRow
    start: int | None
    end: int | None
    values: dict[str, str]
    unsettled: list[str]  # field ids, TARGET or BOUNDARIES


def final_codes(project: Project) -> Iterator[tuple[Essay, list[FinalCode]]]:
    """Each essay with the phrases that are targets, or that somebody holds to be."""
    essays = project.essays.select_related("writer").order_by("pk").iterator()
    while batch := list(islice(essays, ESSAYS_PER_QUERY)):
        phrases: dict[int, list[PhraseRow]] = defaultdict(list)
        in_order = Phrase.objects.filter(essay__in=batch).order_by("essay", "head_start", "pk")
        for phrase in in_order.values_list(*PHRASE_COLUMNS, named=True):
            phrases[phrase.essay_id].append(phrase)
        codings: dict[int, list[CodingRow]] = defaultdict(list)
        studied = Coding.objects.filter(phrase__essay__in=batch, purpose=Purpose.STUDY)
        for coding in studied.values_list(*CODING_COLUMNS, named=True):
            codings[coding.phrase_id].append(coding)
        for essay in batch:
            yield essay, _settle_essay(phrases[essay.pk], codings)


def _settle_essay(phrases: Sequence[PhraseRow], codings: dict[int, list[CodingRow]]) -> list[FinalCode]:
    finished = [{c.coder_id for c in codings[phrase.pk] if c.done} for phrase in phrases if phrase.is_target]
    finishers = set.intersection(*finished) if finished else set()
    settled = (_settle(phrase, codings[phrase.pk], finishers) for phrase in phrases)
    return [code for code in settled if code is not None]


def _settle(phrase: PhraseRow, codings: Sequence[CodingRow], finishers: set[int]) -> FinalCode | None:
    if not codings:
        return FinalCode(phrase, phrase.start, phrase.end, {}, []) if phrase.is_target else None
    holders = [coding for coding in codings if coding.is_target]
    if not holders:
        return None
    first = holders[0]
    code = FinalCode(phrase, first.start, first.end, dict(first.values), [])
    # Whoever finished the essay and left an excluded candidate alone holds that it is no target.
    passed_over = not phrase.is_target and finishers - {coding.coder_id for coding in codings}
    if len(holders) < len(codings) or passed_over:
        code.unsettled.append(TARGET)
    if any((other.start, other.end) != (first.start, first.end) for other in holders):
        code.start, code.end = phrase.start, phrase.end
        code.unsettled.append(BOUNDARIES)
    disputed = {
        field
        for other in holders[1:]
        for field, level in other.values.items()
        if code.values.setdefault(field, level) != level
    }
    for field in sorted(disputed):
        del code.values[field]
        code.unsettled.append(field)
    return code
