"""An essay as one coder is shown it: their own codings, and nothing that the project hides."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

from django.contrib.auth.models import User
from django.db.models import F, QuerySet

from annotator.language.masking import ShownText, Span
from annotator.language.targets import REVIEW_NOTES
from annotator.models import Coding, Essay, Phrase
from annotator.queries import hiding
from annotator.queries.offers import Offer, offers_for, receipt_for
from annotator.queries.practice import feedback
from annotator.queries.prepared import prepared
from annotator.queries.seats import Seat
from annotator.queries.workload import sitting_for

_WORD = r"[\w\u0300-\u036f]+"
_PIECE = re.compile(rf"{_WORD}|\s+|[^\w\s]+")
_COLUMNS = (
    *("key", "essay", "start", "end", "head_start", "head_end", "lemma"),
    *("is_target", "added", "reason", "review", "parsed", "suggested"),
)


def queue_name(user: User) -> str:
    """Keeps people's waiting saves apart in a shared browser, even if a new database reuses their ids."""
    return f"{user.pk}.{user.date_joined.timestamp():.0f}"


def flagged_phrases(seat: Seat, essays: Sequence[Any]) -> dict[int, list[str]]:
    """Essay pk: the keys of the phrases that this person has flagged, given `with_own_progress`."""
    purposes = {essay.pk: essay.purpose for essay in essays}
    flagged: dict[int, list[str]] = {essay: [] for essay in purposes}
    phrases = Phrase.objects.filter(essay__in=purposes)
    own = Coding.objects.filter(phrase__in=phrases, coder=seat.user, flagged=True).order_by("phrase")
    for essay, phrase, purpose in own.values_list("phrase__essay", "phrase__key", "purpose"):
        if purpose == purposes[essay]:
            flagged[essay].append(phrase)
    return flagged


@prepared
def phrases_with_key(key: str) -> QuerySet[Any]:
    return Phrase.objects.filter(key=key).annotate(essay_key=F("essay__key"))


@prepared
def _codings_of(phrase: int, coder: int, purpose: str) -> QuerySet[Coding]:
    return Coding.objects.filter(phrase=phrase, coder=coder, purpose=purpose)


class Worksheet:
    """Offsets going in and out count code points in the text as shown. Parts are read on first use."""

    def __init__(self, seat: Seat, essay: Essay) -> None:
        self.seat, self.essay = seat, essay
        self.sitting = sitting_for(seat, essay)
        self.viewer = hiding.as_coder(seat)
        self.hides_articles = not hiding.sees_articles(self.viewer)

    @cached_property
    def phrases(self) -> list[Phrase]:
        placed = Phrase.objects.filter(essay=self.essay, start__isnull=False, head_start__isnull=False)
        return list(placed.order_by("head_start").only(*_COLUMNS))

    @cached_property
    def shown(self) -> ShownText:
        return hiding.shown_text(self.viewer, self.essay)

    def is_for_all(self, phrase: Phrase) -> bool:
        """The others are shown only to whoever has coded them."""
        return phrase.is_target or not (phrase.added or self.hides_articles)

    def own_coding(self, phrase: Phrase) -> Coding | None:
        return next(iter(_codings_of(phrase.pk, self.seat.user.pk, self.sitting.purpose.value)), None)

    def word_at(self, shown_offset: int) -> Span | None:
        """The original offsets of the word that is shown here."""
        for word in re.finditer(_WORD, self.shown.text):
            if word.start() <= shown_offset < word.end():
                return self.shown.after_cut(word.start()), self.shown.before_cut(word.end())
        return None

    def phrase_headed_at(self, offset: int) -> Phrase | None:
        return self.essay.phrases.filter(head_start__lte=offset, head_end__gt=offset).first()

    def describe(self) -> dict[str, Any]:
        # A subquery, so that the database goes from the essay and not through all of this coder's work.
        of_essay = Coding.objects.filter(phrase__in=Phrase.objects.filter(essay=self.essay))
        own = of_essay.filter(coder=self.seat.user, purpose=self.sitting.purpose)
        codings = {coding.phrase_id: coding for coding in own}
        phrases = [phrase for phrase in self.phrases if self.is_for_all(phrase) or phrase.pk in codings]
        offers = offers_for(self.seat, self.sitting, phrases)
        rows = [self._describe_phrase(p, offers[p.pk], codings.get(p.pk)) for p in phrases]
        return {
            "id": self.essay.key,
            "purpose": self.sitting.purpose,
            "starts_empty": self.sitting.starts_empty,
            "articles_hidden": self.hides_articles,
            "sample_end": self._sample_end,
            "segments": self._segments(rows),
            "phrases": rows,
        }

    def describe_coding(self, coding: Coding) -> dict[str, Any]:
        fields = self.seat.project.scheme.by_id
        known = {f: v for f, v in coding.values.items() if f in fields and v in fields[f].level_names}
        values = hiding.shown_values(self.viewer, known)
        return {
            "revision": coding.revision,
            "is_target": coding.is_target,
            "reason": coding.reason,
            "values": values,
            "accepted": [field for field in coding.accepted if field in values],
            "flagged": coding.flagged,
            "note": coding.note,
            "done": not coding.is_target or len(known) == len(fields),
        }

    def shown_span(self, phrase: Phrase, coding: Coding | None = None) -> list[int]:
        source = phrase if coding is None or coding.start is None else coding
        return [self.shown.opening(source.start or 0), self.shown.shown(source.end or 0)]

    def answer_key(self, phrase: Phrase, coding: Coding) -> dict[str, Any] | None:
        key = feedback(self.seat, phrase, coding)
        return key and key | {"values": hiding.shown_values(self.viewer, key["values"])}

    @property
    def _sample_end(self) -> int | None:
        return None if self.essay.sampled_until is None else self.shown.shown(self.essay.sampled_until)

    def _head(self, phrase: Phrase) -> list[int]:
        return [self.shown.shown(phrase.head_start or 0), self.shown.shown(phrase.head_end or 0)]

    def _describe_phrase(self, phrase: Phrase, offer: Offer, coding: Coding | None) -> dict[str, Any]:
        is_for_all = self.is_for_all(phrase)
        return {
            "id": phrase.key,
            "head": self._head(phrase),
            "span": self.shown_span(phrase, coding),
            "is_target": phrase.is_target,
            "added": not is_for_all,
            "reason": phrase.reason if is_for_all else "",
            "review": "" if self.hides_articles else REVIEW_NOTES.get(phrase.review, ""),
            "offered": offer,
            "receipt": receipt_for(phrase, offer),
            "coding": coding and self.describe_coding(coding),
        }

    def _segments(self, rows: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
        text = self.shown.text
        edges = {piece.start() for piece in _PIECE.finditer(text)} | {0, self._sample_end or 0, len(text)}
        edges |= {edge for row in rows for edge in (*row["head"], *row["span"])}
        nouns = {self._head(phrase)[0]: phrase.lemma for phrase in self.phrases if not phrase.added}
        return [
            {"start": start, "text": text[start:end], **({"noun": nouns[start]} if start in nouns else {})}
            for start, end in pairwise(sorted(edges))
        ]
