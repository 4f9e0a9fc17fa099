"""Several files' essays, each once and under a name of its own, where there is no project to hold them."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from analysis.errors import Refusal
from annotator.readers.corpus import Corpus
from annotator.readers.english import looks_english
from annotator.readers.records import EssayRecord, Problem


class _Seen(NamedTuple):
    position: int
    essay_id: str
    digest: bytes
    place: str


class DistinctEssays:
    """Reads the files through at once, so that a refusal comes before any slow work."""

    def __init__(
        self,
        corpus: Corpus,
        on_problem: Callable[[Problem], None],
        source: str = "",
        *,
        files_are_corpora: bool = True,
    ) -> None:
        self._corpus, self._source, self._files_are_corpora = corpus, source, files_are_corpora
        kept: dict[tuple[str, str], _Seen] = {}
        by_text: dict[bytes, _Seen] = {}
        writers = set()
        for position, (name, essay) in enumerate(self._read()):
            seen = _Seen(position, essay.essay_id, sha256(essay.text.encode()).digest(), essay.place)
            twin = by_text.setdefault(seen.digest, seen)
            is_copy = twin.essay_id == essay.essay_id and not essay.source
            first = kept.get((name, essay.essay_id), twin if is_copy else seen)
            if first.digest != seen.digest:
                raise Refusal(
                    f"{essay.place}: essay {essay.essay_id} is also in {first.place}, with another text. "
                    "Correct it or, if these are two essays, give each its own id.",
                    code="id_taken",
                )
            remarks = [f"is also in {first.place}, and is read once."]
            if first is seen:
                kept[name, essay.essay_id] = seen
                writers.add((name, essay.writer_id))
                same = f"has the same text as {twin.essay_id} ({twin.place}). Both are kept."
                remarks = [same] * (twin is not seen)
                remarks += ["does not look like English."] * (not looks_english(essay.text))
            for remark in remarks:
                on_problem(Problem(essay.place, f"essay {essay.essay_id} {remark}"))
        for problem in corpus.problems:
            on_problem(problem)
        self._positions = {seen.position for seen in kept.values()}
        self._shared_ids = _shared(Counter(essay_id for _, essay_id in kept))
        self._ids_clash = bool(self._shared_ids or _shared(Counter(writer for _, writer in writers)))

    def __len__(self) -> int:
        return len(self._positions)

    def __iter__(self) -> Iterator[EssayRecord]:
        """A corpus name that is only a guess is given where ids need it, since a project may use another."""
        for position, (name, essay) in enumerate(self._read()):
            if position in self._positions:
                yield replace(essay, source=name) if self._ids_clash else essay

    def name_of(self, essay: EssayRecord) -> str:
        return f"{essay.source}/{essay.essay_id}" if essay.essay_id in self._shared_ids else essay.essay_id

    def _read(self) -> Iterator[tuple[str, EssayRecord]]:
        for part, essay in self._corpus.essays():
            named = replace(essay, source=self._source) if self._source else essay
            yield named.source or (part if self._files_are_corpora else ""), named


def _shared(ids: Counter[str]) -> set[str]:
    return {name for name, count in ids.items() if count > 1}
