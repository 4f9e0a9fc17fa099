"""Draws the items of a judgement study. Nothing is stored here."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import QuerySet

from analysis.allotment import draw_stratified, shuffled
from analysis.errors import Refusal
from analysis.spreadsheets import unescape
from annotator.language.parse import Parse
from annotator.language.stimuli import Slot, around_slot, find_slot, opening, without_names
from annotator.models import Essay, EssayText, JobFile, Phrase, Project, Run, StoredParse
from annotator.models.judgements import Item
from annotator.queries.final_codes import TARGET, final_codes
from annotator.queries.workload import codable_essays

ARTICLE_CHOICES = {"DA": "the", "IA": "a / an", "ZA": "no article"}
ESSAYS_PER_SLOT = 2  # how many essays are searched for slots, for each one wanted
FEWEST_ESSAYS_SEARCHED = 100


class Source(NamedTuple):
    pk: int
    source: str
    given_id: str
    l1: str
    level: str
    writer: int
    text_hash: str


def _in_seeded_order(essays: QuerySet[Essay], seed: int) -> list[Source]:
    """Of equal texts only one is kept, or one item would show another's answer."""
    rows = essays.values_list("pk", "source", "given_id", "writer__l1", "proficiency", "writer", "text_hash")
    in_order = shuffled(map(Source._make, rows), seed, lambda essay: (essay.source, essay.given_id))
    return list({essay.text_hash: essay for essay in in_order}.values())


def _texts(essays: Sequence[Source]) -> dict[int, str]:
    return dict(EssayText.objects.filter(essay__in=[e.pk for e in essays]).values_list("essay", "text"))


def draw_texts(
    project: Project, l1s: Collection[str], per_l1: int, seed: int, *, most_words: int, hide_names: bool
) -> list[Item]:
    """As many texts for each L1, so that no guess is favoured, and each by another writer."""
    essays = _in_seeded_order(codable_essays(project).filter(writer__l1__in=l1s), seed)
    one_each = list({essay.writer: essay for essay in essays}.values())
    writers = Counter(essay.l1 for essay in one_each)
    scarcest = min(l1s, key=lambda l1: writers[l1])
    if writers[scarcest] < per_l1:
        raise Refusal(
            f"{scarcest} has essays by only {writers[scarcest]:,} writer{'s' * (writers[scarcest] != 1)}. "
            "Ask for fewer texts, or leave it out.",
            code="too_few_items",
        )
    drawn = draw_stratified(one_each, per_l1 * len(l1s), lambda e: (e.l1, e.level), equal_groups=True)
    texts = _texts(drawn)
    if hide_names:
        parses = dict(StoredParse.objects.filter(essay__in=list(texts)).values_list("essay", "data"))
        for pk, text in texts.items():
            tokens = Parse.from_bytes(parses[pk], text).tokens if pk in parses else []
            texts[pk] = without_names(text, [(t.start, t.end) for t in tokens if t.tag[:3] == "NNP"], l1s)
    return [Item(essay_id=e.pk, text=opening(texts[e.pk], most_words), truth=e.l1) for e in drawn]


@dataclass(frozen=True)
class Candidate:
    essay: Source
    phrase: int
    slot: Slot
    probabilities: dict[str, float]  # form: R1's

    @property
    def departs_from_r1(self) -> bool:
        return self.probabilities[self.slot.form] < max(self.probabilities.values())


def draw_slots(
    project: Project,
    count: int,
    seed: int,
    *,
    run: Run | None,
    half_departing: bool,
    withheld: Collection[int],
) -> list[Item]:
    """Learners' slots, alike in number for each L1, and spread over as many essays as there are."""
    analysed = set(run.dataset.essay_ids) if run else None
    learners = _in_seeded_order(codable_essays(project).filter(writer__is_reference=False), seed)
    usable = [e for e in learners if e.pk not in withheld and (analysed is None or e.pk in analysed)]
    searched = max(FEWEST_ESSAYS_SEARCHED, ESSAYS_PER_SLOT * count)
    essays = draw_stratified(usable, searched, lambda e: (e.l1, e.level), equal_groups=True)
    texts = _texts(essays)
    candidates = _candidates(project, essays, texts, run)
    if len(candidates) < count:
        raise Refusal(
            f"Only {len(candidates):,} of the learners’ NPs can be blanked. Ask for fewer.",
            code="too_few_items",
        )
    if run and half_departing:
        departing = [c for c in candidates if c.departs_from_r1]
        matching = [c for c in candidates if not c.departs_from_r1]
        drawn = _spread(departing, max(count // 2, count - len(matching)), seed)
        drawn += _spread(matching, count - len(drawn), seed)
    else:
        drawn = _spread(candidates, count, seed)
    slots = defaultdict(list)
    for each in drawn:
        slots[each.essay.pk].append(each.slot)
    items = []
    for each in drawn:
        before, after = around_slot(texts[each.essay.pk], each.slot, slots[each.essay.pk])
        items.append(
            Item(
                essay_id=each.essay.pk,
                phrase_id=each.phrase,
                text=before,
                after_slot=after,
                truth=ARTICLE_CHOICES[each.slot.form],
                probabilities={ARTICLE_CHOICES[form]: p for form, p in each.probabilities.items()},
            )
        )
    return items


def _spread(candidates: Sequence[Candidate], count: int, seed: int) -> list[Candidate]:
    """Every essay's first candidate comes before any essay's second."""
    seen: Counter[int] = Counter()
    ranked = []
    for each in shuffled(candidates, seed, lambda c: (c.essay.source, c.essay.given_id, c.slot.start)):
        seen[each.essay.pk] += 1
        ranked.append((seen[each.essay.pk], each))
    in_order = [each for _, each in sorted(ranked, key=lambda pair: pair[0])]
    return draw_stratified(in_order, count, lambda c: (c.essay.l1, c.essay.level), equal_groups=True)


def _candidates(
    project: Project, essays: Sequence[Source], texts: dict[int, str], run: Run | None
) -> list[Candidate]:
    by_pk = {essay.pk: essay for essay in essays}
    doubtful = set(
        Phrase.objects.filter(essay__in=list(by_pk)).exclude(review="").values_list("pk", flat=True)
    )
    expected = _r1_probabilities(run) if run else {}
    outcome = project.scheme.outcome
    found = {}
    for essay, codes in final_codes(project, list(by_pk)):
        for code in codes:
            phrase = code.phrase
            if phrase.pk in doubtful or TARGET in code.unsettled or None in (code.start, phrase.head_start):
                continue
            slot = find_slot(texts[essay.pk], code.start or 0, phrase.head_start)
            p = expected.get((essay.source, phrase.np_id)) or expected.get(("", phrase.np_id)) or {}
            if slot and slot.form == code.values.get(outcome, phrase.parsed.get(outcome)) and (p or not run):
                # Nested phrases may start together, and then share one slot.
                found[essay.pk, slot.start] = Candidate(by_pk[essay.pk], phrase.pk, slot, p)
    return list(found.values())


def _r1_probabilities(run: Run) -> dict[tuple[str, str], dict[str, float]]:
    """By source and NP id. An id that the file holds twice is given none."""
    scheme = run.dataset.scheme
    names = scheme.by_id[scheme.outcome].level_names
    stored = JobFile.objects.filter(job=run.job, name="predictions.csv").first()
    rows = csv.DictReader(io.StringIO(stored.read().decode("utf-8-sig") if stored else "", newline=""))
    columns = {form: f"p_{names.get(form)}" for form in ARTICLE_CHOICES}
    if not set(columns.values()) <= set(rows.fieldnames or ()):
        raise Refusal(
            "That run does not tell the, a/an and no article apart. Choose another.", code="unsuitable_run"
        )
    found: dict[tuple[str, str], dict[str, float]] = {}
    for row in rows:
        key = unescape(row.get("source", "")), unescape(row["np_id"])
        found[key] = {} if key in found else {form: float(row[column]) for form, column in columns.items()}
    return found
