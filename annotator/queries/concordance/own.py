from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import batched
from typing import Any

from django.db.models import QuerySet

from annotator.models import Change, Coding, Essay, EssayText, Phrase, Purpose
from annotator.queries.concordance.index import Block
from annotator.queries.concordance.view import ESSAYS_PER_QUERY, Draft, View, line_for
from annotator.queries.hiding import as_coder, slots
from annotator.queries.seats import Seat
from annotator.queries.workload import essays_to_code, last_coded, with_own_progress

UNCODED, UNFINISHED, DONE = range(3)
_PHRASE = (
    *("pk", "essay_id", "np_id", "is_target", "start", "end", "head_start", "head_end"),
    *("lemma", "left", "words", "right", "parsed"),
)
_CODING = ("phrase_id", "purpose", "is_target", "start", "end", "values", "done", "flagged")


def usual_view(seat: Seat) -> str:
    """A lead who codes must ask for the final codes: having seen them, their later work is not blind."""
    if not seat.is_lead:
        return "own"
    assigned = seat.user.assignments.filter(essay__project=seat.project)
    return "own" if last_coded(seat) or assigned.exists() else "final"


class OwnCodes(View):
    """A person's codes in the essays that they may code, with no more than the coding page shows them.

    Uncoded phrases show only the automatic fields, which even a sitting that starts empty offers.
    """

    name = "own"
    title = "My codes"
    statuses = {"uncoded": "Not coded", "unfinished": "Unfinished", "done": "Done"}
    histories = (Change,)
    shows_others = False

    def __init__(self, seat: Seat) -> None:
        super().__init__(as_coder(seat))
        self._own_seat = seat

    @cached_property
    def _essays(self) -> list[tuple[int, str, int]]:
        """Key, purpose and targets. A second pass replaces the first, which must stay out of sight."""
        codable: Any = with_own_progress(essays_to_code(self._own_seat), self._own_seat)
        without_text = self.project.essays.filter(text_hash="").values_list("pk", "target_count")
        return [
            *(
                row
                for row in codable.values_list("pk", "purpose", "target_count")
                if row[1] != Purpose.PRACTICE
            ),
            *((pk, Purpose.STUDY.value, targets) for pk, targets in without_text),
        ]

    @cached_property
    def purposes(self) -> dict[int, str]:
        return {pk: purpose for pk, purpose, _ in self._essays}

    def stamps(self) -> dict[int, int]:
        study = Purpose.STUDY.value
        return {pk: 2 * targets + (purpose == study) for pk, purpose, targets in self._essays}

    def essays_changed_by(self, changes: QuerySet[Any]) -> Iterable[int]:
        touched = changes.values_list("coding__coder", "coding__phrase__essay").distinct()
        return [essay for coder, essay in touched if coder == self.seat.user.pk]

    def blocks(self, essays: Sequence[int]) -> Iterator[Block]:
        automatic = [field.id for field in self.fields if field.fill == "auto"]
        for batch in batched(essays, ESSAYS_PER_QUERY):
            texts = dict(EssayText.objects.filter(essay__in=batch).values_list("essay", "text"))
            masked = {} if self.sees_articles else slots(batch)
            in_batch = Phrase.objects.filter(essay__in=batch)
            # The coder is tested here, or the database would go through all of their work for each batch.
            stored = Coding.objects.filter(phrase__in=in_batch).values_list(*_CODING, "coder_id", named=True)
            codings = {(c.phrase_id, c.purpose): c for c in stored if c.coder_id == self.seat.user.pk}
            drafts: dict[int, list[Draft]] = defaultdict(list)
            for phrase in in_batch.order_by("essay", "head_start", "pk").values_list(*_PHRASE, named=True):
                essay = phrase.essay_id
                if coding := codings.get((phrase.pk, self.purposes[essay])):
                    status = DONE if coding.done else UNFINISHED if coding.values else UNCODED
                    line = line_for(phrase, coding.start, coding.end, status, coding.flagged)
                else:
                    line = line_for(phrase, phrase.start, phrase.end, UNCODED)
                if coding.is_target if coding else phrase.is_target and essay in texts:
                    parsed = {field: phrase.parsed[field] for field in automatic if field in phrase.parsed}
                    codes = self.encode(coding.values if coding else {}, self.scheme.current_values(parsed))
                    drafts[essay].append((line, phrase, codes))
            for essay, key in Essay.objects.filter(pk__in=batch).order_by("pk").values_list("pk", "key"):
                yield Block(
                    essay, self.passages(texts.get(essay), drafts[essay], masked.get(essay, ())), key=key
                )
