"""Decisions settle phrases without touching the coders' own answers."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import batched
from typing import Any

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.utils import timezone

from annotator.errors import Conflict
from annotator.models import Coding, Project, Purpose
from annotator.models.decisions import Decision, DecisionChange
from annotator.scheme.rules import check_values

Origin = DecisionChange.Origin
PHRASES_PER_QUERY = 500


@transaction.atomic
def record_decisions(
    project: Project, decided: Mapping[int, Mapping[str, Any]], *, origin: Origin, by: User | None
) -> int:
    """Amend the decisions on many phrases, given by their keys, and say how many changed.

    Each may have any of `Decision.DECIDED`. Its `values` join those decided before, and a level of None
    hands that field back to the coders.
    """
    changed = 0
    for batch in batched(decided, PHRASES_PER_QUERY):
        stored = Decision.objects.in_bulk(batch)
        # A change of scheme is no look at the coders' answers, and may name levels that are still to come.
        seen = {} if origin == Origin.SCHEME else current_revisions(batch)
        revised = []
        for phrase in batch:
            decision = stored.get(phrase) or Decision(phrase_id=phrase)
            if amend(decision, decided[phrase]):
                if origin != Origin.SCHEME:
                    check_values(project.scheme, decision.values)
                decision.seen = seen.get(phrase, decision.seen)
                revised.append(decision)
        store_decisions(revised, origin=origin, by=by)
        changed += len(revised)
    return changed


def amend(decision: Decision, decided: Mapping[str, Any]) -> bool:
    """Apply an amendment in memory, and say whether it changed anything."""
    before = decision.state()
    for name, value in decided.items():
        setattr(decision, name, value)
    decision.values = {field: level for field, level in (before["values"] | decision.values).items() if level}
    if decision.is_target is not False:
        decision.reason = ""
    return decision.state() != before


def current_revisions(phrases: Collection[int]) -> dict[int, dict[str, int]]:
    seen: dict[int, dict[str, int]] = defaultdict(dict)
    studied = Coding.objects.filter(phrase__in=phrases, purpose=Purpose.STUDY)
    for phrase, coder, revision in studied.values_list("phrase", "coder", "revision"):
        seen[phrase][str(coder)] = revision
    return seen


def store_decisions(decisions: Sequence[Decision], *, origin: Origin, by: User | None) -> None:
    """Store each as its next revision, inside the caller's transaction."""
    now = timezone.now()
    for decision in decisions:
        decision.revision += 1
        decision.updated_at = now
    columns = [*Decision.DECIDED, "seen", "revision", "updated_at"]
    Decision.objects.bulk_create(
        decisions, update_conflicts=True, update_fields=columns, unique_fields=["phrase"]
    )
    try:
        DecisionChange.objects.bulk_create(
            DecisionChange(
                decision=d, revision=d.revision, state=d.state(), seen=d.seen, origin=origin, by=by, at=now
            )
            for d in decisions
        )
    except IntegrityError as error:  # the history already has this revision
        raise decided_meanwhile() from error


def decided_meanwhile() -> Conflict:
    return Conflict("Someone has just decided this phrase. Look at it again.", code="stale_decision")
