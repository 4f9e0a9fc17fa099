"""Works out changes to who codes what, without making them. The same plan is previewed and then applied."""

import hashlib
import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from analysis.allotment import draw_stratified, fair_shares, shuffled
from analysis.errors import Refusal
from annotator.models import Purpose
from annotator.models.assignments import Draw
from annotator.queries.ledger import Entry, ledger
from annotator.queries.seats import Seat, team_of


class Share(NamedTuple):
    essay: int
    coder: int
    purpose: str


@dataclass(frozen=True)
class Size:
    amount: Decimal
    is_percent: bool

    def of(self, total: int) -> int:
        return math.ceil(self.amount * total / 100 if self.is_percent else self.amount)


class Plan:
    """A project's ledger, which each method edits in memory."""

    def __init__(self, seat: Seat) -> None:
        self.project = seat.project
        self.team = set(team_of(seat).values_list("pk", flat=True))
        self.entries = ledger(seat.project)
        self.drawn: list[Entry] = []
        self.draw: Draw | None = None
        self.before = self._shares()
        self.was_open = not any(entry.assigned for entry in self.entries)

    def _shares(self) -> set[Share]:
        return {
            Share(entry.pk, coder, purpose.value)
            for entry in self.entries
            for purpose, coders in ((Purpose.STUDY, entry.assigned), (Purpose.RECODE, entry.recoding))
            for coder in coders
        }

    @property
    def added(self) -> list[Share]:
        return sorted(self._shares() - self.before)

    @property
    def removed(self) -> list[Share]:
        return sorted(self.before - self._shares())

    @property
    def sample(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.in_sample]

    @property
    def fingerprint(self) -> str:
        """Tells whether the plan being applied is the one that was shown."""
        changes = (self.added, self.removed, [entry.pk for entry in self.sample])
        return hashlib.sha256(repr(changes).encode()).hexdigest()

    def _keep_begun_work(self) -> None:
        """The first assignment closes the other essays, and must not shut anyone out of their own."""
        if self.was_open:
            for entry in self.entries:
                if entry.is_codable:
                    entry.assigned |= entry.done.keys() & self.team

    def _loads(self, coders: Collection[int]) -> dict[int, int]:
        """Unfinished essays count in full, so that a preview is not outdated by every saved code."""
        return {
            coder: sum(e.targets for e in self.entries if coder in e.assigned and e.left_for(coder))
            for coder in coders
        }

    def _hand_out(self, wanted: Sequence[tuple[Entry, int]], coders: Collection[int]) -> None:
        """Give each essay that many more coders, levelling their loads in NPs.

        One L1 is dealt after another and everyone's share fills at the same rate, so each coder gets a like
        mix of L1s. Otherwise a coder's habits would pass for a difference between groups.
        """
        shares = fair_shares(self._loads(sorted(coders)), sum(entry.targets * n for entry, n in wanted))
        given: Counter[int] = Counter()
        dealt = 0
        total = sum(shares.values())
        group_sizes = Counter(entry.l1 for entry, _ in wanted)
        # The largest group comes last, and ends in small essays that level what is still uneven.
        in_order = sorted(wanted, key=lambda w: (group_sizes[w[0].l1], w[0].l1, -w[0].targets, w[0].name))
        for entry, count in in_order:
            for _ in range(count):
                free = [c for c in shares if c not in entry.assigned and _may_take(entry, c)]
                if not free:
                    break
                dealt += entry.targets
                taker = max(free, key=lambda c: (c in entry.done, shares[c] * dealt / total - given[c]))
                entry.assigned.add(taker)
                given[taker] += entry.targets

    def deal(self, coders: Collection[int], *, afresh: bool = False) -> None:
        """Share out the essays that nobody has. `afresh` adds those that nobody has begun."""
        self._keep_begun_work()
        for entry in self.entries:
            if afresh and not (entry.done or entry.in_sample) and len(entry.assigned) == 1:
                entry.assigned.clear()
        self._hand_out([(entry, 1) for entry in self.entries if entry.is_waiting], coders)

    def draw_sample(self, coders: Collection[int], size: Size, seed: int, *, each: int | None = None) -> None:
        """Grow the reliability sample to `size`, and give each of its essays `each` coders."""
        self._keep_begun_work()
        pool, earlier = set(coders), self.sample
        each = each or len(pool)
        if each > len(pool):
            raise Refusal(f"Tick at least {each} coders, or ask for fewer per essay.", code="too_few_coders")
        whole = [entry for entry in self.entries if entry.is_assignable or entry.in_sample]
        wanted = size.of(len(whole)) - len(earlier)
        possible = [e for e in whole if not e.in_sample and _can_be_double_coded(e, pool, each)]
        if wanted > len(possible):
            raise Refusal(
                f"That takes {wanted:,} more essays, and only {len(possible):,} can be double coded by these "
                "people. An essay needs two coders who have not seen its key or another’s answers.",
                code="sample_too_large",
            )
        in_order = shuffled(possible, seed, lambda entry: entry.name)
        self.drawn = draw_stratified(in_order, wanted, lambda entry: entry.stratum, already=earlier)
        gaps = [(e, each - len(e.assigned | e.finishers)) for e in earlier if e.is_assignable]
        for entry in self.drawn:
            entry.in_sample = True
            if each > 1:
                entry.assigned &= {c for c in pool if _may_take(entry, c)} | entry.done.keys()
            gaps.append((entry, each - len(entry.assigned & pool)))
        self._hand_out([(entry, gap) for entry, gap in gaps if gap > 0], pool)
        self._record(Purpose.STUDY, seed, len(whole))

    def draw_recoding(self, coder: int, size: Size, seed: int) -> None:
        """Give a coder some of their finished essays again."""
        finished = [e for e in self.entries if e.is_codable and coder in e.finishers]
        fresh = [e for e in finished if coder not in e.recoding and coder not in e.recoded]
        wanted = size.of(len(finished))
        if not 0 < wanted <= len(fresh):
            raise Refusal(
                f"This person has {len(fresh):,} finished essays that they have not recoded. "
                "Only those can be drawn.",
                code="sample_too_large",
            )
        in_order = shuffled(fresh, seed, lambda entry: entry.name)
        self.drawn = draw_stratified(in_order, wanted, lambda entry: entry.stratum)
        for entry in self.drawn:
            entry.recoding.add(coder)
        self._record(Purpose.RECODE, seed, len(finished))

    def _record(self, purpose: Purpose, seed: int, out_of: int) -> None:
        if self.drawn:
            self.draw = Draw(
                project=self.project, purpose=purpose, seed=seed, essays=len(self.drawn), out_of=out_of
            )

    def reassign(self, giver: int, takers: Collection[int], *, begun: bool, most: int | None = None) -> None:
        """Pass on unfinished essays, the giver's last first. One that no taker may have stays."""
        pool = set(takers) - {giver}
        if not pool:
            raise Refusal("Tick someone else to take the essays.", code="too_few_coders")
        moving = [
            entry
            for entry in reversed(self.entries)
            if giver in entry.assigned
            and entry.left_for(giver)
            and (begun or giver not in entry.done)
            and any(_may_take(entry, taker) for taker in pool - entry.assigned)
        ][:most]
        for entry in moving:
            entry.assigned.remove(giver)
        self._hand_out([(entry, 1) for entry in moving], pool)

    def give(self, essays: Collection[int], coder: int) -> None:
        self._keep_begun_work()
        for entry in self.entries:
            if entry.pk in essays and coder not in entry.assigned:
                shared = entry.in_sample or bool(entry.assigned or entry.done.keys() - {coder})
                if not (entry.is_assignable and entry.may_go_to(coder, blind=shared)):
                    raise Refusal(
                        f"Essay {entry.given_id} cannot go to this person: it is an answer key, has nothing "
                        "to code, or they have seen its key or another’s answers.",
                        code="not_assignable",
                    )
                entry.assigned.add(coder)

    def take(self, essays: Collection[int], coder: int) -> None:
        for entry in self.entries:
            if entry.pk in essays:
                entry.assigned.discard(coder)

    def end_recoding(self) -> None:
        for entry in self.entries:
            entry.recoding.clear()

    def clear(self) -> None:
        """Open the project to everyone again. A sample essay that somebody has begun stays in the sample."""
        for entry in self.entries:
            entry.assigned.clear()
            entry.in_sample = entry.in_sample and bool(entry.done)


def _may_take(entry: Entry, coder: int) -> bool:
    return entry.may_go_to(coder, blind=entry.in_sample)


def _can_be_double_coded(entry: Entry, pool: set[int], each: int) -> bool:
    able = {coder for coder in pool if entry.may_go_to(coder, blind=True)}
    return len(able) >= each and (each > 1 or bool((entry.assigned | entry.finishers) - pool))
