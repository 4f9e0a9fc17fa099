"""Which corpus a file belongs to, where neither the file nor the person says."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import count, islice

from annotator.jobs.intake.spool import Spool
from annotator.models import EssayText, Phrase
from annotator.readers.locating import occurrences
from annotator.scheme.definition import fold

ESSAYS_COMPARED = 100
PHRASES_COMPARED = 10


@dataclass
class _Likeness:
    essay_id: str
    writer: str
    l1: str
    digest: str
    text: str = ""
    words: dict[str, str] = field(default_factory=dict)  # by phrase id
    outcomes: dict[str, str | None] = field(
        default_factory=dict
    )  # likewise; they tell where words are lacking

    def is_same_as(self, other: _Likeness) -> bool:
        if self.digest and other.digest:
            return self.digest == other.digest
        writers = {writer.lstrip("0") for writer in {self.writer, other.writer} - {self.essay_id}}
        if len(writers) > 1 or len({self.l1, other.l1} - {""}) > 1:
            return False
        if text := self.text or other.text:
            words = [words for words in (other if self.text else self).words.values() if words]
            return 2 * sum(bool(occurrences(text, phrase)) for phrase in words) >= len(words)
        shared = self.words.keys() & other.words.keys()
        if worded := [key for key in shared if self.words[key] and other.words[key]]:
            return all(fold(self.words[key]) == fold(other.words[key]) for key in worded)
        pairs = [(self.outcomes.get(key), other.outcomes.get(key)) for key in shared]
        return 5 * sum(all(pair) and pair[0] != pair[1] for pair in pairs) <= len(pairs)


def name_corpora(spool: Spool, outcome: str) -> None:
    """A renamed copy of a file is the same corpus, and so are the codes of a corpus's essays.

    Other essays under the same ids and the same file name are another one.
    """
    spool.execute("CREATE INDEX essays_by_id ON essays (id, source)")
    unnamed = "SELECT part FROM essays WHERE source IS NULL GROUP BY part ORDER BY max(digest) = '', min(n)"
    for (part,) in spool.execute(unnamed).fetchall():
        votes = _votes(spool, part, outcome)
        ranked = sorted(votes, key=lambda source: (votes[source], source == part), reverse=True)
        if ranked and votes[ranked[0]] > 0:
            source = ranked[0]
            for met in (name for name in ranked if votes[name] > 0):  # as learners and natives in one sheet
                spool.execute(
                    "UPDATE essays SET source = ?1 WHERE source IS NULL AND part = ?2 AND id IN "
                    "(SELECT id FROM stored WHERE source = ?1 UNION SELECT id FROM essays WHERE source = ?1)",
                    (met, part),
                )
        else:
            names = (part if number == 1 else f"{part} ({number})" for number in count(1))
            source = next(name for name in names if name not in votes)
        spool.execute("UPDATE essays SET source = ? WHERE source IS NULL AND part = ?", (source, part))


def _votes(spool: Spool, part: str, outcome: str) -> Counter[str]:
    """For each corpus that shares ids with this part: how many more essays are the same than differ."""
    votes: Counter[str] = Counter()
    same: Counter[str] = Counter()
    sources = (
        "SELECT source FROM stored WHERE NOT is_staged UNION SELECT source FROM essays WHERE source NOTNULL"
    )
    for (source,) in spool.execute(sources).fetchall():
        for table, key, likeness in (("stored", "pk", _stored), ("essays", "n", _spooled)):
            pairs = spool.execute(
                f"SELECT e.n, other.{key} FROM essays e JOIN {table} other ON other.id = e.id "
                "WHERE e.source IS NULL AND e.part = ? AND other.source = ? LIMIT ?",
                (part, source, ESSAYS_COMPARED),
            )
            for ours, theirs in pairs.fetchall():
                is_same = _spooled(spool, ours, outcome).is_same_as(likeness(spool, theirs, outcome))
                votes[source] += 1 if is_same else -1
                same[source] += is_same
    if same[part]:  # the same file again, in which some texts were changed: that is pointed out, not doubled
        votes[part] = max(votes[part], 1)
    return votes


def _spooled(spool: Spool, number: int, outcome: str) -> _Likeness:
    essay = spool.essay(number)
    rows = {_own_part(row.np_id): row for row, _ in islice(spool.rows(number, essay), PHRASES_COMPARED)}
    words = {key: row.phrase for key, row in rows.items()}
    outcomes = {key: row.values.get(outcome) for key, row in rows.items()}
    digest = spool.value("SELECT digest FROM essays WHERE n = ?", number)
    return _Likeness(essay.essay_id, essay.writer_id, essay.l1, digest, essay.text, words, outcomes)


def _stored(spool: Spool, pk: int, outcome: str) -> _Likeness:
    likeness = _Likeness(
        *spool.execute("SELECT id, writer, l1, digest FROM stored WHERE pk = ?", (pk,)).fetchone()
    )
    if likeness.digest:
        likeness.text = EssayText.objects.values_list("text", flat=True).get(essay=pk)
    else:
        phrases = (
            Phrase.objects.filter(essay=pk).order_by("pk").values_list("np_id", "words", "codings__values")
        )
        for np_id, words, values in phrases[:PHRASES_COMPARED]:
            likeness.words[_own_part(np_id)] = words
            likeness.outcomes[_own_part(np_id)] = (values or {}).get(outcome)
    return likeness


def _own_part(np_id: str) -> str:
    """Without the corpus and essay that an import may have put in front."""
    return np_id.rpartition("#")[2]
