"""What a coder has to do, and how far they are."""

from dataclasses import dataclass
from itertools import product
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact

from annotator.models import Coding, Essay, Phrase, Project, Purpose, Role
from annotator.models.assignments import Assignment
from annotator.queries.prepared import prepared
from annotator.queries.seats import Seat

LATEST = 2_000  # of a person's codings, among which one in this project counts as coding here


@dataclass(frozen=True)
class Sitting:
    """The terms on which one person codes one essay."""

    purpose: Purpose
    starts_empty: bool  # judged and pre-filled fields offer nothing, so that agreement is between people


@prepared
def _assignments_of(essay: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(essay=essay).only("coder", "purpose")


def sitting_for(seat: Seat, essay: Essay) -> Sitting:
    assignments = [(given.coder_id, given.purpose) for given in _assignments_of(essay.pk)]
    if (seat.user.pk, Purpose.PRACTICE) in assignments:
        return Sitting(Purpose.PRACTICE, starts_empty=True)
    if (seat.user.pk, Purpose.RECODE) in assignments:
        return Sitting(Purpose.RECODE, seat.project.reliability_starts_empty)
    shared = essay.in_reliability_sample or sum(purpose == Purpose.STUDY for _, purpose in assignments) > 1
    return Sitting(
        Purpose.STUDY, seat.project.reliability_starts_empty and (shared or _comes_second(seat, essay))
    )


def _comes_second(seat: Seat, essay: Essay) -> bool:
    """A second coder would be offered the suggestions that the first accepted, and agree with a machine."""
    return any(first.coder_id != seat.user.pk for first in _first_finished(essay.pk))


@prepared
def _first_finished(essay: int) -> QuerySet[Coding]:
    finished = Coding.objects.filter(phrase__essay=essay, purpose=Purpose.STUDY, done=True)
    # Sorting by an expression keeps the planner from walking all codings in key order.
    return finished.order_by(F("pk") + 0).only("coder")[:1]


def codable_essays(project: Project) -> QuerySet[Essay]:
    """A coded table may have come without texts, and then there is nothing to read."""
    return Essay.objects.filter(~Q(text_hash=""), project=project)


def study_assignments(project: Project) -> QuerySet[Assignment]:
    return Assignment.objects.filter(essay__project=project, purpose=Purpose.STUDY)


def _assigned(**conditions: Any) -> QuerySet[Assignment]:
    return Assignment.objects.filter(essay=OuterRef("pk"), **conditions)


def _phrases_coded_by(seat: Seat, coding: Q, **phrase: Any) -> QuerySet[Phrase]:
    # Nested, so that the database goes from the essay's phrases and never through all of a coder's work.
    own = Coding.objects.filter(coding, phrase=OuterRef("pk"), coder=seat.user)
    return Phrase.objects.filter(essay=OuterRef("pk"), **phrase).filter(Exists(own))


def essays_to_code(seat: Seat) -> QuerySet[Essay]:
    """The only essays that this person may open and code, in an order that mixes the L1s.

    Until something is assigned, everyone may code everything. After that, what is nobody's is the leads'.
    """
    others = _assigned(purpose=Purpose.STUDY) if seat.is_lead else study_assignments(seat.project)
    # A newcomer's study codes would unsettle an answer key.
    no_key = Q(is_answer_key=False) | Exists(_phrases_coded_by(seat, Q(purpose=Purpose.STUDY)))
    own = Exists(_assigned(coder=seat.user))
    essays = codable_essays(seat.project).filter(own | (~Exists(others) & no_key))
    return essays.order_by("key")


def essay_to_code(seat: Seat, key: str) -> Essay | None:
    return next(iter(_essay_to_code(seat.project.pk, seat.user.pk, key, role=seat.role)), None)


@prepared
def _essay_to_code(project: int, user: int, key: str, *, role: Role) -> QuerySet[Essay]:
    seat = Seat(Project(pk=project), User(pk=user), role)
    return essays_to_code(seat).filter(key=key).order_by()


def with_own_progress(essays: QuerySet[Essay], seat: Seat) -> QuerySet[Any]:
    """Adds `purpose`, that of this person's sitting, with the phrases that are `due` in it and `coded`.

    Due are the parser's targets, and what the person has added or restored.
    """
    special = _assigned(coder=seat.user).exclude(purpose=Purpose.STUDY).values("purpose")[:1]
    sitting = Q(purpose=OuterRef(OuterRef("purpose")))
    is_due = Q(Exact(OuterRef("is_target"), True)) | Q(is_target=True)
    finished = _phrases_coded_by(seat, sitting & Q(done=True) & is_due)
    repaired = _phrases_coded_by(seat, sitting & Q(is_target=True), is_target=False)
    with_purpose = essays.annotate(purpose=Coalesce(Subquery(special), Value(Purpose.STUDY.value)))
    return with_purpose.annotate(coded=_counted(finished), due=F("target_count") + _counted(repaired))


def _counted(phrases: QuerySet[Phrase]) -> Coalesce:
    return Coalesce(Subquery(phrases.values("essay").annotate(count=Count("pk")).values("count")), 0)


def last_coded(seat: Seat) -> str:
    """The key of the essay in which this person last began a phrase, if that was not long ago."""
    latest = seat.user.codings.order_by("-pk").values_list("phrase__essay__project", "phrase__essay__key")
    return next((key for project, key in latest[:LATEST] if project == seat.project.pk), "")


def next_essay(seat: Seat, *, after: str | None = None) -> Essay | None:
    """An unfinished one: after this key, or else from where the person left off.

    Practice comes first, then what was assigned, and for a lead then what is nobody's.
    """
    in_hand = last_coded(seat) if after is None else ""
    onward = Q(key__gte=in_hand) if after is None else Q(key__gt=after)
    own = _assigned(coder=seat.user)
    # Read apart, because most people have none, and the database would test every essay to learn that.
    practice = list(seat.user.assignments.filter(purpose=Purpose.PRACTICE).values_list("essay", flat=True))
    groups = [Q(pk__in=practice)] * bool(practice) + [Q(Exists(own)), ~Q(Exists(own))]
    # Only a count of all its phrases finds a gap in an essay that was coded to its end, so those come last.
    stages = [Q(key=in_hand) | ~_is_coded_to_its_end(seat), Q()]
    essays = with_own_progress(essays_to_code(seat), seat)
    for group, stage, side in product(groups, stages, [onward, ~onward]):
        if essay := essays.filter(group, side).filter(stage).filter(due__gt=F("coded")).first():
            return essay
    return None


def _is_coded_to_its_end(seat: Seat) -> Q:
    targets = Phrase.objects.filter(essay=OuterRef(OuterRef("pk")), is_target=True)
    last = Subquery(targets.order_by("-head_start").values("pk")[:1])
    return Q(
        Exists(Coding.objects.filter(phrase=last, coder=seat.user, purpose=OuterRef("purpose"), done=True))
    )
