from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from typing import Any

from django.db.models import QuerySet

from annotator.models import Change, EssayText
from annotator.models.decisions import DecisionChange
from annotator.queries.concordance.index import Block
from annotator.queries.concordance.view import ESSAYS_PER_QUERY, Draft, View, line_for
from annotator.queries.final_codes import CONTEXT, FinalCode, final_codes

UNFINISHED, UNSETTLED, FINAL = range(3)
_DETAILS = (*CONTEXT, "lemma", "parsed")


class FinalCodes(View):
    """For leads. Where nobody has given a value, the parser's shows."""

    name = "final"
    title = "Final codes"
    statuses = {"unfinished": "Unfinished", "unsettled": "Unsettled", "final": "Final"}
    histories = (Change, DecisionChange)

    def stamps(self) -> dict[int, int]:
        return dict(self.project.essays.values_list("pk", "target_count"))

    def essays_changed_by(self, changes: QuerySet[Any]) -> Iterable[int]:
        owner = "coding" if changes.model is Change else "decision"
        return changes.values_list(f"{owner}__phrase__essay", flat=True).distinct()

    def blocks(self, essays: Sequence[int]) -> Iterator[Block]:
        for batch in batched(essays, ESSAYS_PER_QUERY):
            texts = dict(EssayText.objects.filter(essay__in=batch).values_list("essay", "text"))
            for essay, codes in final_codes(self.project, batch, with_excluded=True, details=_DETAILS):
                drafts = [self._draft(code) for code in codes if code.is_target]
                yield Block(essay.pk, self.passages(texts.get(essay.pk), drafts), *self._own_progress(codes))

    def _draft(self, code: FinalCode) -> Draft:
        complete = code.values.keys() >= self.scheme.by_id.keys()
        status = UNSETTLED if code.unsettled else FINAL if complete else UNFINISHED
        parsed = {} if complete else self.scheme.current_values(code.phrase.parsed)
        line = line_for(code.phrase, code.start, code.end, status)
        return line, code.phrase, self.encode(code.values, parsed, code.unsettled)

    def _own_progress(self, codes: Sequence[FinalCode]) -> tuple[bool, bool]:
        """Whether the person has this essay in hand, and whether they have finished it."""
        user = self.seat.user.pk
        own = {code.phrase.pk: c.done for code in codes for c in code.codings if c.coder_id == user}
        finished = all(own.get(code.phrase.pk) for code in codes if code.phrase.is_target)
        return bool(own) and not finished, finished
