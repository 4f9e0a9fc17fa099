"""What is left for an adjudicator to settle."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotator.models import Coding, Essay, Project, Purpose
from annotator.models.decisions import Decision
from annotator.queries import hiding
from annotator.queries.blindness import withheld_ids
from annotator.queries.final_codes import BOUNDARIES, TARGET, FinalCode, final_codes
from annotator.queries.seats import Seat
from annotator.queries.second_looks import changed_since_decided, is_decided
from annotator.scheme import Scheme


@dataclass
class QueuedEssay:
    id: str
    title: str
    open: int  # phrases with a question, or that need another look
    second_looks: int
    decided: int


@dataclass
class Queue:
    essays: list[QueuedEssay]
    withheld: int  # essays
    hidden: int  # phrases on whose article coders differ, while articles are hidden


def double_coded(project: Project) -> QuerySet[Essay]:
    studied = Coding.objects.filter(phrase__essay__project=project, purpose=Purpose.STUDY)
    coders = studied.values("phrase__essay").annotate(coders=Count("coder", distinct=True))
    return project.essays.filter(pk__in=coders.filter(coders__gt=1).values("phrase__essay"))


def open_to_dispute(project: Project) -> QuerySet[Essay]:
    decided = Exists(Decision.objects.filter(phrase__essay=OuterRef("pk")))
    return project.essays.filter(Q(pk__in=double_coded(project)) | decided)


def queue(seat: Seat, viewer: Seat) -> Queue:
    """`viewer` is the seat as far as hiding goes."""
    project = seat.project
    candidates, withheld = set(open_to_dispute(project).values_list("pk", flat=True)), withheld_ids(seat)
    found = Queue([], len(candidates & withheld), 0)
    for essay, codes in final_codes(project, candidates - withheld, with_excluded=True, details=()):
        looks = changed_since_decided(codes)
        entry = QueuedEssay(essay.key, hiding.essay_title(viewer, essay), 0, len(looks), 0)
        for code in codes:
            asked = questions(project.scheme, code)
            shown = shown_parts(viewer, asked)
            found.hidden += len(shown) < len(asked)
            if shown or code.phrase.pk in looks:
                entry.open += 1
            elif code.decision and is_decided(code.decision):
                entry.decided += 1
        if entry.open or entry.decided:
            found.essays.append(entry)
    if not hiding.sees_writers(viewer):
        found.essays.sort(key=lambda essay: essay.id)
    return found


def questions(scheme: Scheme, code: FinalCode) -> list[str]:
    """The parts on which coders differ, and any field that a decision has left without a value."""
    asked = set(code.unsettled)
    is_overruled = code.is_target and code.decision and is_decided(code.decision)
    if is_overruled and all(coding.done for coding in code.codings):
        asked |= scheme.by_id.keys() - code.values.keys()
    return [part for part in parts_in_order(scheme) if part in asked] if asked else []


def parts_in_order(scheme: Scheme) -> list[str]:
    """A field that may follow from another comes after it, since that answer may settle it."""
    fields = list(scheme.by_id)
    for rule in scheme.dependencies:
        if fields.index(rule.field) < fields.index(rule.on_field):
            fields.remove(rule.field)
            fields.insert(fields.index(rule.on_field) + 1, rule.field)
    return [TARGET, BOUNDARIES, *fields]


def shown_parts(viewer: Seat, parts: Sequence[str]) -> list[str]:
    return list(hiding.shown_values(viewer, dict.fromkeys(parts))) if parts else []
