"""Answer keys, and how a new coder's practice compares with them."""

from typing import Any

from annotator.models import Coding, Phrase, Purpose
from annotator.queries.final_codes import final_codes
from annotator.queries.seats import Seat


def feedback(seat: Seat, phrase: Phrase, coding: Coding) -> dict[str, Any] | None:
    """The key's answer, once the coder has given their own."""
    if coding.purpose != Purpose.PRACTICE or not coding.done:
        return None
    codes = next(codes for essay, codes in final_codes(seat.project) if essay.pk == phrase.essay_id)
    code = next((code for code in codes if code.phrase.pk == phrase.pk), None)
    return {"is_target": code is not None, "values": code.values if code else {}}
