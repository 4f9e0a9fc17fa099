"""Notes who has seen others' answers, so that agreement can use what they had coded before."""

from datetime import UTC, datetime

from django.db.models import OuterRef, Subquery, Value
from django.db.models.functions import Coalesce

from annotator.models import Dataset
from annotator.models.decisions import Disclosure
from annotator.queries.blindness import has_others_answers, refuse_if_withheld
from annotator.queries.essays_among import SomeEssays, essays_among
from annotator.queries.seats import Seat

NEVER = datetime(1970, 1, 1, tzinfo=UTC)


def disclose(seat: Seat, essays: SomeEssays) -> None:
    """Call this with the essays, or their keys, whose final codes or others' answers the person is shown.

    It writes only where there is something that they have not seen before.
    """
    earlier = Disclosure.objects.filter(essay=OuterRef("pk"), user=seat.user).order_by("-at")
    shown = essays_among(seat.project, essays)
    shown = shown.alias(last_shown=Coalesce(Subquery(earlier.values("at")[:1]), Value(NEVER)))
    news = shown.filter(has_others_answers(seat, since=OuterRef("last_shown")))
    Disclosure.objects.bulk_create(
        Disclosure(essay_id=essay, user=seat.user) for essay in news.values_list("pk", flat=True)
    )


def open_dataset(seat: Seat, dataset: Dataset) -> None:
    """Call this before showing a dataset or a file of a run on it. It refuses what would break blindness."""
    refuse_if_withheld(seat, dataset.coded_essay_ids, f"Dataset {dataset.number}")
    disclose(seat, dataset.coded_essay_ids)
