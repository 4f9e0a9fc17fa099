from django.db.models import QuerySet
from django.utils import timezone

from annotator.models import Writer


def set_reference_group(writers: QuerySet[Writer], *, is_reference: bool) -> int:
    """Returns how many writers changed. Frozen datasets keep the groups that they were made with."""
    moving = writers.exclude(is_reference=is_reference)
    return moving.update(is_reference=is_reference, regrouped_at=timezone.now())
