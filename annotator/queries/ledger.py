"""Who has each essay, and how far they are with it. Planning and the dashboard both start here."""

from collections.abc import Collection
from dataclasses import dataclass, field

from django.db.models import Count, Q

from annotator.models import Coding, Project, Purpose
from annotator.models.assignments import Assignment
from annotator.models.decisions import Disclosure


@dataclass(eq=False, slots=True)
class Entry:
    """One essay. People are user keys, and `assigned` and `done` are about the study."""

    pk: int
    key: str
    source: str
    given_id: str
    l1: str
    level: str
    targets: int
    in_sample: bool
    is_key: bool
    text_hash: str
    assigned: set[int] = field(default_factory=set)
    done: dict[int, int] = field(default_factory=dict)  # targets finished, by those who have begun
    practising: set[int] = field(default_factory=set)
    recoding: set[int] = field(default_factory=set)
    recoded: dict[int, int] = field(default_factory=dict)
    practised: dict[int, int] = field(default_factory=dict)
    repaired: dict[tuple[int, str], int] = field(default_factory=dict)  # added or restored phrases
    has_seen_answers: set[int] = field(default_factory=set)

    @property
    def name(self) -> str:
        return f"{self.source}\0{self.given_id}"

    @property
    def stratum(self) -> tuple[str, str]:
        return self.l1, self.level

    @property
    def is_codable(self) -> bool:
        return bool(self.text_hash and self.targets)

    @property
    def is_assignable(self) -> bool:
        return self.is_codable and not self.is_key

    @property
    def furthest(self) -> int:
        return self.targets - min([self.targets, *map(self.left_for, self.done)])

    @property
    def finishers(self) -> set[int]:
        return {person for person in self.done if not self.left_for(person)}

    @property
    def is_waiting(self) -> bool:
        """Nobody has it, and nobody has finished it."""
        return self.is_assignable and not self.assigned and not self.finishers

    def due_from(self, person: int, purpose: str = Purpose.STUDY) -> int:
        return self.targets + self.repaired.get((person, purpose), 0)

    def left_for(self, person: int) -> int:
        return max(0, self.due_from(person) - self.done.get(person, 0))

    def may_go_to(self, person: int, *, blind: bool) -> bool:
        """Never to someone who has practised on it, nor for blind coding after seeing others' answers."""
        spoilt = blind and person in self.has_seen_answers and self.left_for(person)
        return not (spoilt or person in self.practising)


def ledger(project: Project, essays: Collection[int] | None = None) -> list[Entry]:
    chosen = project.essays.all() if essays is None else project.essays.filter(pk__in=essays)
    rows = chosen.order_by("pk").values_list(
        *("pk", "key", "source", "given_id", "writer__l1", "proficiency", "target_count"),
        *("in_reliability_sample", "is_answer_key", "text_hash"),
    )
    entries = {row[0]: Entry(*row) for row in rows}
    # An import may be shown between these queries, so an essay that is not listed is passed over.
    given = Assignment.objects.filter(essay__in=chosen).values_list("essay", "coder", "purpose")
    for essay, coder, purpose in given:
        if entry := entries.get(essay):
            people = {"study": entry.assigned, "practice": entry.practising, "recode": entry.recoding}
            people[purpose].add(coder)
    answers_target = Q(phrase__is_target=True) & (Q(done=True) | ~Q(values={}))  # a flag alone is no answer
    due = Coding.objects.filter(
        answers_target | Q(phrase__is_target=False, is_target=True), phrase__essay__in=chosen
    )
    counted = due.values_list("phrase__essay", "coder", "purpose").annotate(
        finished=Count("pk", filter=Q(done=True)), repaired=Count("pk", filter=Q(phrase__is_target=False))
    )
    for essay, coder, purpose, finished, repaired in counted:
        if entry := entries.get(essay):
            counts = {Purpose.STUDY: entry.done, Purpose.PRACTICE: entry.practised}
            counts.get(Purpose(purpose), entry.recoded)[coder] = finished
            entry.repaired[coder, purpose] = repaired
    for essay, user in Disclosure.objects.filter(essay__in=chosen).values_list("essay", "user").distinct():
        if entry := entries.get(essay):
            entry.has_seen_answers.add(user)
    return list(entries.values())
