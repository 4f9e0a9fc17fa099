"""An essay's phrases with everybody's answers side by side, as an adjudicator may see them."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from annotator.models import Coding, Essay, Purpose
from annotator.models.decisions import Decision
from annotator.queries import hiding
from annotator.queries.adjudication import parts_in_order, questions, shown_parts
from annotator.queries.final_codes import CONTEXT, FinalCode, final_codes
from annotator.queries.history import Names
from annotator.queries.seats import Seat
from annotator.queries.second_looks import changed_since_decided, is_decided

PARSER, DECIDED = "parser", "decided"  # boundaries that are no coder's
_DETAILS = (*CONTEXT, "key", "reason")

Edges = tuple[int | None, int | None]


class EssayDisputes:
    def __init__(self, viewer: Seat, essay: Essay) -> None:
        self.viewer, self.essay, self.names = viewer, essay, Names()
        [(_, codes)] = final_codes(viewer.project, [essay], with_excluded=True, details=_DETAILS)
        self.codes = [code for code in codes if code.codings or code.decision]
        self.looks = changed_since_decided(self.codes)
        studied = Coding.objects.filter(phrase__essay=essay, purpose=Purpose.STUDY)
        self.codings: dict[int, list[Coding]] = {code.phrase.pk: [] for code in self.codes}
        for coding in studied.order_by("coder"):
            self.codings.get(coding.phrase_id, []).append(coding)
        self.decisions = Decision.objects.filter(phrase__essay=essay).in_bulk()
        self.text = hiding.shown_text(viewer, essay) if essay.text_hash else None

    def as_data(self) -> dict[str, Any]:
        phrases = [self.phrase(code) for code in self.codes]
        text = self.text.text if self.text else ""
        edges = {span[edge] or 0 for each in phrases for span in each["spans"] for edge in ("start", "end")}
        cuts = pairwise(sorted({0, len(text), *edges})) if text else ()
        essay = self.essay
        about = [essay.writer.l1, essay.proficiency, essay.topic] if hiding.sees_writers(self.viewer) else []
        return {
            "id": essay.key,
            "title": hiding.essay_title(self.viewer, essay),
            "about": " · ".join(filter(None, about)),
            "segments": [{"start": start, "text": text[start:end]} for start, end in cuts],
            "phrases": phrases,
        }

    def phrase(self, code: FinalCode) -> dict[str, Any]:
        viewer, scheme, pk = self.viewer, self.viewer.project.scheme, code.phrase.pk
        decision, changed = self.decisions.get(pk) or Decision(), self.looks.get(pk, {})
        answers = [self._answer(coding, changed.get(coding.coder_id, set())) for coding in self.codings[pk]]
        # Leaving an excluded candidate alone is an answer too.
        silent = code.passed_over - {coding.coder_id for coding in self.codings[pk]}
        answers += [self._answer(Coding(coder_id=coder, is_target=False), set()) for coder in sorted(silent)]
        changed_parts = set().union(*changed.values())
        return {
            "id": code.phrase.key,
            "revision": decision.revision,
            "seen": {str(coding.coder_id): coding.revision for coding in self.codings[pk]},
            "quotation": hiding.quotation(viewer, self.text, code.phrase),
            "is_target": code.is_target,
            "reason": code.phrase.reason if hiding.sees_articles(viewer) else "",
            "values": hiding.shown_values(viewer, code.values),
            "spans": self._spans(code),
            "questions": shown_parts(viewer, questions(scheme, code)),
            "second_look": bool(changed),
            "changed": shown_parts(
                viewer, [part for part in parts_in_order(scheme) if part in changed_parts]
            ),
            "answers": answers,
            "decision": {
                "exists": is_decided(decision),
                "is_target": decision.is_target,
                "reason": decision.reason,
                "has_boundaries": decision.start is not None,
                "values": hiding.shown_values(viewer, decision.values),
                "note": decision.note,
            },
        }

    def _answer(self, coding: Coding, changed: set[str]) -> dict[str, Any]:
        values: Mapping[str, str] = coding.values if coding.is_target else {}
        return {
            "coder": self.names[coding.coder_id],
            "is_target": coding.is_target,
            "reason": coding.reason,
            "values": hiding.shown_values(self.viewer, values),
            "accepted": shown_parts(self.viewer, coding.accepted),
            "changed": shown_parts(self.viewer, sorted(changed)),
            "flagged": coding.flagged,
            "note": coding.note,
        }

    def _spans(self, code: FinalCode) -> list[dict[str, Any]]:
        """The boundaries to choose from. Keys name them, as true offsets would give articles away."""
        holders = [coding for coding in self.codings[code.phrase.pk] if coding.is_target]
        proposed = [(str(coding.coder_id), coding) for coding in holders]
        spans: dict[Edges, dict[str, Any]] = {}
        for key, source in [*proposed, (PARSER, code.phrase), (DECIDED, code)]:
            edges = self._edges(source)
            coders = [self.names[coding.coder_id] for coding in holders if self._edges(coding) == edges]
            span = {"key": key, "coders": coders, "is_final": edges == self._edges(code)}
            spans.setdefault(edges, span | self._placed(code, *edges))
        return list(spans.values())

    def _edges(self, source: Any) -> Edges:
        """As shown, so that two spans which differ only by a hidden article are one."""
        if self.text is None or source.start is None or source.end is None:
            return source.start, source.end
        return self.text.opening(source.start), self.text.shown(source.end)

    def _placed(self, code: FinalCode, start: int | None, end: int | None) -> dict[str, Any]:
        if self.text and start is not None and end is not None:
            return {"start": start, "end": end, "words": self.text.text[start:end]}
        words = hiding.shown_context(self.viewer, "", code.phrase.words, "")[1]
        return {"start": None, "end": None, "words": words}
