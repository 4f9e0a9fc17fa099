"""What a coder is offered for a phrase, before they have decided anything."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.core.signing import BadSignature, Signer

from annotator.models import Phrase
from annotator.queries.hiding import as_coder, shown_values
from annotator.queries.seats import Seat
from annotator.queries.suggestions import offered
from annotator.queries.workload import Sitting

Offer = dict[str, list[Any]]  # field id: [level id, confidence]; what the parser filled has no confidence


def offers_for(seat: Seat, sitting: Sitting, phrases: Sequence[Phrase]) -> dict[int, Offer]:
    scheme = seat.project.scheme
    suggested = {} if sitting.starts_empty else offered(seat.project, phrases)
    fields = [f for f in scheme.fields if f.fill == "auto" or not sitting.starts_empty]
    levels = shown_values(as_coder(seat), {field.id: field.level_names for field in fields})
    offers = {}
    for phrase in phrases:
        parsed: Offer = {f: [level, None] for f, level in scheme.current_values(phrase.parsed).items()}
        both = parsed | suggested.get(phrase.pk, {})
        offers[phrase.pk] = {field: pair for field, pair in both.items() if pair[0] in levels.get(field, ())}
    return offers


def receipt_for(phrase: Phrase, offer: Offer) -> str:
    """Proof of what was suggested. Suggestions are learned anew while a page is open or a save waits."""
    suggestions = {field: level for field, (level, confidence) in offer.items() if confidence is not None}
    return _signer(phrase).sign_object(suggestions) if suggestions else ""


def levels_offered(seat: Seat, sitting: Sitting, phrase: Phrase, receipt: str) -> dict[str, str]:
    """Field id: level id, by the receipt if it is the server's own, else as it would be offered now."""
    if receipt:
        with suppress(BadSignature):
            # A receipt also shows that suggestions were seen, should the sitting start empty by now.
            suggested = _signer(phrase).unsign_object(receipt)
            return seat.project.scheme.current_values(phrase.parsed | suggested)
    offer = offers_for(seat, sitting, [phrase])[phrase.pk]
    return {field: level for field, (level, _) in offer.items()}


def _signer(phrase: Phrase) -> Signer:
    return Signer(salt=f"offer {phrase.pk}")
