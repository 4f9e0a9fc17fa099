"""What a dataset frozen now would hold, and what it would leave out."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from django.db.models import Exists, OuterRef, Sum

from annotator.models import Coding, Project, Purpose
from annotator.models.assignments import Assignment
from annotator.models.decisions import Decision
from annotator.queries.final_codes import FinalCode, final_codes
from annotator.queries.phrase_table import fields_in_use, status_of
from annotator.queries.second_looks import changed_since_decided


@dataclass
class Readiness:
    by_l1: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))  # of statuses
    lacking: Counter[str] = field(default_factory=Counter)  # field name: begun phrases without it
    absent_fields: list[str] = field(default_factory=list)
    # These are in the dataset, but may yet change.
    awaiting_coder: int = 0
    second_looks: int = 0
    flagged: int = 0

    @property
    def total(self) -> Counter[str]:
        return sum(self.by_l1.values(), Counter())

    def caveats(self) -> Iterator[str]:
        if self.awaiting_coder:
            yield f"Included, though an assigned coder has yet to code them: {self.awaiting_coder:,}."
        if self.second_looks:
            yield f"Included as adjudicated, though a coder has since changed a code: {self.second_looks:,}."
        if self.flagged:
            yield f"Included, though a coder’s flag is still open: {self.flagged:,}."


def readiness(project: Project) -> Readiness:
    fields, scheme = fields_in_use(project), project.scheme
    ready = Readiness(absent_fields=[field.name for field in scheme.fields if field.id not in fields])
    within = {"phrase__essay": OuterRef("pk")}
    studied = Coding.objects.filter(purpose=Purpose.STUDY)
    begun = Exists(studied.filter(**within)) | Exists(Decision.objects.filter(**within))
    untouched = project.essays.exclude(begun).values_list("writer__l1").annotate(Sum("target_count"))
    for l1, targets in untouched:
        ready.by_l1[l1]["unfinished"] += targets
    assigned = _assigned_coders(project)
    flagged = set(
        studied.filter(phrase__essay__project=project, flagged=True).values_list("phrase", flat=True)
    )
    for essay, codes in final_codes(project, project.essays.filter(begun), details=()):
        included: list[FinalCode] = []
        for code in codes:
            status = status_of(code, fields)
            ready.by_l1[essay.writer.l1][status] += 1
            if status == "final":
                included.append(code)
            elif status == "unfinished" and code.values:
                ready.lacking.update(scheme.by_id[field].name for field in fields - code.values.keys())
        ready.second_looks += len(changed_since_decided(included))
        ready.flagged += sum(code.phrase.pk in flagged for code in included)
        ready.awaiting_coder += _awaiting(included, assigned[essay.pk])
    return ready


def _assigned_coders(project: Project) -> dict[int, set[int]]:
    coders = defaultdict(set)
    assignments = Assignment.objects.filter(essay__project=project, purpose=Purpose.STUDY)
    for essay, coder in assignments.values_list("essay", "coder"):
        coders[essay].add(coder)
    return coders


def _awaiting(codes: list[FinalCode], assigned: set[int]) -> int:
    if len(assigned) < 2:
        return 0
    return sum(
        bool(assigned - code.passed_over - {coding.coder_id for coding in code.codings}) for code in codes
    )
