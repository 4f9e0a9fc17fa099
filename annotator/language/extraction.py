"""Essays in, parses and candidate noun phrases out."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from analysis.errors import Refusal
from annotator.language.capacity import affordable_processes
from annotator.language.dictionary import Dictionary
from annotator.language.fields import parse_fields
from annotator.language.model import ensure_model
from annotator.language.parse import Parse
from annotator.language.phrases import find_phrases
from annotator.language.pipeline import pipeline_for
from annotator.language.suggestions import Suggestion, suggest
from annotator.language.targets import REVIEW_NOTES, verdict

__all__ = ["REVIEW_NOTES", "Candidate", "Extraction", "candidates_in", "extract"]

BATCH_CHARACTERS = 20_000
BATCH_ESSAYS = 256
BATCHES_WORTH_PROCESSES = 12  # fewer are parsed in the time that a process takes to start


@dataclass(frozen=True, slots=True)
class Candidate:
    start: int
    end: int
    head_start: int
    head_end: int
    lemma: str
    is_target: bool
    reason: str  # why it is no target: an id in the scheme's exclusion reasons
    review: str  # why a person should look at it: an id in REVIEW_NOTES
    values: dict[str, str]
    suggestions: dict[str, Suggestion]


@dataclass(frozen=True, slots=True)
class Extraction:
    parse: Parse
    candidates: list[Candidate]


def extract(texts: Iterable[str], *, processes: int | None = 1) -> Iterator[Extraction]:
    """One extraction per text, in order. Texts are read only a few batches ahead.

    With `processes` None, as many as the machine has room for.
    """
    batches = _batches(texts)
    opening = list(islice(batches, 1 if processes == 1 else BATCHES_WORTH_PROCESSES))
    if not opening:
        return
    model = ensure_model()
    processes = 1 if len(opening) < BATCHES_WORTH_PROCESSES else processes or affordable_processes()
    if processes == 1:
        for batch in chain(opening, batches):
            yield from _extract_batch(model, batch)
    else:
        yield from _extract_in_processes(model, chain(opening, batches), processes)


def candidates_in(parse: Parse, dictionary: Dictionary) -> list[Candidate]:
    """Every candidate of a parse, in the order of the head nouns."""
    phrases = find_phrases(parse)
    suggestions = suggest(parse, phrases, dictionary)
    candidates = []
    for phrase, (_, suggested) in zip(phrases, suggestions, strict=True):
        reason, review = verdict(phrase)
        head = phrase.head
        candidates.append(
            Candidate(
                start=phrase.first.start,
                end=phrase.last.end,
                head_start=head.start,
                head_end=head.end,
                lemma=head.lemma.lower(),
                is_target=not reason,
                reason=reason,
                review=review,
                values=parse_fields(phrase),
                suggestions=suggested,
            )
        )
    return candidates


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for text in texts:
        batch.append(text)
        size += len(text)
        if size >= BATCH_CHARACTERS or len(batch) >= BATCH_ESSAYS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _extract_batch(model: Path | str, texts: list[str]) -> list[Extraction]:
    pipeline = pipeline_for(model)
    return [Extraction(parse, candidates_in(parse, pipeline.dictionary)) for parse in pipeline.parse(texts)]


def _extract_in_processes(
    model: Path | str, batches: Iterable[list[str]], processes: int
) -> Iterator[Extraction]:
    # A forked child would inherit locks that the caller's other threads hold.
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), initializer=_follow_parent)
    waiting: deque[Future[list[Extraction]]] = deque()
    try:
        for batch in batches:
            waiting.append(pool.submit(_extract_batch, model, batch))
            if len(waiting) > 2 * processes:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()
    except BrokenProcessPool as error:
        raise Refusal(
            "A process that was parsing essays was stopped, most likely for lack of memory. "
            "Close other programs, and try again.",
            code="parser_stopped",
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The processes already fill the cores.
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    threading.Thread(target=exit_with_parent, daemon=True).start()
