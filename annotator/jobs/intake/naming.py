"""Which corpus a file belongs to, where neither the file nor the person says."""

from collections import Counter
from dataclasses import dataclass
from itertools import count

from annotator.jobs.intake.spool import Spool
from annotator.models import EssayText, Phrase
from annotator.readers.locating import occurrences
from annotator.scheme.definition import fold

ESSAYS_COMPARED = 100
PHRASES_COMPARED = 5


@dataclass
class _Likeness:
    essay_id: str
    writer: str
    l1: str
    digest: str
    text: str = ""
    phrases: tuple[tuple[str, str], ...] = ()  # id and words

    def is_same_as(self, other: "_Likeness") -> bool:
        if self.digest and other.digest:
            return self.digest == other.digest
        writers = {self.writer, other.writer} - {self.essay_id}
        if len(writers) > 1 or len({self.l1, other.l1} - {""}) > 1:
            return False
        if text := self.text or other.text:
            words = [words for _, words in (other if self.text else self).phrases if words]
            return 2 * sum(bool(occurrences(text, phrase)) for phrase in words) >= len(words)
        ours, theirs = dict(self.phrases), dict(other.phrases)
        return all(fold(ours[np_id]) == fold(theirs[np_id]) for np_id in ours.keys() & theirs.keys())


def name_corpora(spool: Spool) -> None:
    """A renamed copy of a file is the same corpus, and so are the codes of a corpus's essays.

    Other essays under the same ids and the same file name are another one.
    """
    spool.execute("CREATE INDEX essays_by_id ON essays (id, source)")
    unnamed = "SELECT part FROM essays WHERE source IS NULL GROUP BY part ORDER BY max(digest) = '', min(n)"
    for (part,) in spool.execute(unnamed).fetchall():
        votes = _votes(spool, part)
        ranked = sorted(votes, key=lambda source: (votes[source], source == part), reverse=True)
        if ranked and votes[ranked[0]] > 0:
            source = ranked[0]
        else:
            names = (part if number == 1 else f"{part} ({number})" for number in count(1))
            source = next(name for name in names if name not in votes)
        spool.execute("UPDATE essays SET source = ? WHERE source IS NULL AND part = ?", (source, part))


def _votes(spool: Spool, part: str) -> Counter[str]:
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
                is_same = _spooled(spool, ours).is_same_as(likeness(spool, theirs))
                votes[source] += 1 if is_same else -1
                same[source] += is_same
    if same[part]:  # the same file again, in which some texts were changed: that is pointed out, not doubled
        votes[part] = max(votes[part], 1)
    return votes


def _spooled(spool: Spool, number: int) -> _Likeness:
    essay = spool.essay(number)
    rows = [(row.np_id, row.phrase) for row, _ in spool.rows(number, essay)][:PHRASES_COMPARED]
    digest = spool.value("SELECT digest FROM essays WHERE n = ?", number)
    return _Likeness(essay.essay_id, essay.writer_id, essay.l1, digest, essay.text, tuple(rows))


def _stored(spool: Spool, pk: int) -> _Likeness:
    likeness = _Likeness(
        *spool.execute("SELECT id, writer, l1, digest FROM stored WHERE pk = ?", (pk,)).fetchone()
    )
    if likeness.digest:
        likeness.text = EssayText.objects.values_list("text", flat=True).get(essay=pk)
    else:
        phrases = Phrase.objects.filter(essay=pk).order_by("pk").values_list("np_id", "words")
        likeness.phrases = tuple(phrases[:PHRASES_COMPARED])
    return likeness
