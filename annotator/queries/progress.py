"""A ledger summed up by person and by L1."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from django.contrib.auth.models import User

from annotator.models import Purpose
from annotator.queries.ledger import Entry
from annotator.queries.pace import Pace, pace_of
from annotator.queries.seats import Seat, display_name, team_of


@dataclass
class Amount:
    essays: int = 0
    finished: int = 0
    targets: int = 0
    coded: int = 0

    def add(self, targets: int, coded: int) -> None:
        self.essays += 1
        self.finished += coded >= targets
        self.targets += targets
        self.coded += min(coded, targets)

    @property
    def left(self) -> int:
        return self.targets - self.coded


@dataclass
class Person:
    pk: int = 0
    name: str = ""
    standing: str = ""  # empty for someone on the team
    study: Amount = field(default_factory=Amount)
    sample: Amount = field(default_factory=Amount)
    recode: Amount = field(default_factory=Amount)
    practice: Amount = field(default_factory=Amount)
    pace: Pace = field(default_factory=Pace)
    hours_left: float | None = None


def people(seat: Seat, entries: Sequence[Entry]) -> list[Person]:
    """The team, then anyone else who has codes or assignments here."""
    is_open = not any(entry.assigned for entry in entries)
    found: dict[int, Person] = defaultdict(Person)
    for entry in entries:
        for coder in entry.assigned | entry.done.keys():
            done = entry.done.get(coder, 0)
            # What is left of an essay that was passed on is no longer this person's.
            if coder in entry.assigned or is_open or not entry.left_for(coder):
                found[coder].study.add(entry.due_from(coder), done)
                if entry.in_sample:
                    found[coder].sample.add(entry.due_from(coder), done)
            else:
                found[coder].study.targets += done
                found[coder].study.coded += done
        for coder in entry.recoding:
            found[coder].recode.add(entry.due_from(coder, Purpose.RECODE), entry.recoded.get(coder, 0))
        for coder in entry.practising:
            found[coder].practice.add(entry.due_from(coder, Purpose.PRACTICE), entry.practised.get(coder, 0))
    team = list(team_of(seat))
    others = User.objects.filter(pk__in=found.keys() - {user.pk for user in team}).order_by("pk")
    standings = [(user, "") for user in team] + [(user, _standing(user)) for user in others]
    return [replace(found[u.pk], pk=u.pk, name=display_name(u), standing=status) for u, status in standings]


def _standing(outsider: User) -> str:
    if outsider.username.startswith("table:"):
        return "imported"
    return "administrator" if outsider.is_superuser and outsider.is_active else "has left"


def by_l1(entries: Sequence[Entry]) -> list[tuple[str, Amount]]:
    """An essay is as far as its furthest coder."""
    groups: dict[str, Amount] = defaultdict(Amount)
    for entry in entries:
        if entry.targets:
            groups[entry.l1].add(entry.targets, entry.furthest)
    return sorted(groups.items(), key=lambda group: (-group[1].targets, group[0]))


@dataclass(frozen=True)
class Dashboard:
    people: list[Person]
    groups: list[tuple[str, Amount]]
    targets: int
    coded: int
    left: int  # an NP counts once for each person who has still to code it
    per_hour: float | None
    hours_left: float | None
    waiting: int  # essays that are nobody's in a project that assigns them
    stranded: list[Person]  # who left with essays unfinished


def dashboard(seat: Seat, entries: Sequence[Entry]) -> Dashboard:
    everyone, groups = people(seat, entries), by_l1(entries)
    for person in everyone:
        if person.study.coded and person.standing != "imported":
            person.pace = pace_of(seat.project, person.pk)
    paces = [person.pace for person in everyone if person.pace.per_hour]
    pooled = Pace(sum(pace.nps for pace in paces), sum(pace.hours for pace in paces)).per_hour
    is_open = not any(entry.assigned for entry in entries)
    unowned = sum(e.targets - e.furthest for e in entries if e.is_assignable and not e.assigned)
    owed = {p.pk: p.recode.left + (0 if is_open else p.study.left) for p in everyone}
    for person in everyone:
        if (rate := person.pace.per_hour or pooled) and owed[person.pk]:
            person.hours_left = owed[person.pk] / rate
    return Dashboard(
        people=everyone,
        groups=groups,
        targets=sum(amount.targets for _, amount in groups),
        coded=sum(amount.coded for _, amount in groups),
        left=unowned + sum(owed.values()),
        per_hour=pooled,
        hours_left=unowned / pooled + sum(p.hours_left or 0 for p in everyone) if pooled else None,
        waiting=0 if is_open else sum(entry.is_waiting for entry in entries),
        stranded=[p for p in everyone if p.standing == "has left" and p.study.left and not is_open],
    )
