"""The suggestions that coders are offered."""

from collections.abc import Iterable
from typing import Any

from annotator.models import Phrase
from annotator.models.learning import LearnedSuggestions
from annotator.queries.seats import Seat


def offered(seat: Seat, phrases: Iterable[Phrase]) -> dict[int, dict[str, list[Any]]]:
    """Phrase pk: {field id: [level id, confidence]}, in one query.

    Learned suggestions replace the cold start's, and levels that the scheme has lost are left out.
    The caller withholds them from a sitting that starts empty.
    """
    phrases = list(phrases)
    stored = LearnedSuggestions.objects.filter(essay__in={phrase.essay_id for phrase in phrases})
    learned = dict(stored.values_list("essay", "by_head"))
    levels = {field.id: field.level_names for field in seat.project.scheme.fields}
    return {
        phrase.pk: {
            field: suggestion
            for source in (phrase.suggested, learned.get(phrase.essay_id, {}).get(str(phrase.head_start), {}))
            for field, suggestion in source.items()
            if suggestion[0] in levels.get(field, ())
        }
        for phrase in phrases
    }
