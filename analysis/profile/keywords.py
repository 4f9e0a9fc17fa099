"""The commonest words and tag sequences of each group, and those that set it apart."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.special import xlogy

from analysis.corpus.documents import Document
from analysis.corpus.ngrams import BREAK, Ngrams, Stream, count_ngrams, rows_using, summed_by
from analysis.profile.measures import as_word

LONGEST = 3
LISTED = 20  # for each group, kind and size
LEAST_WRITERS = 3
LEAST_SHARE_OF_WRITERS = 0.1  # or one writer's favourite word would stand for the group
LEAST_G2 = 15.13  # p < .0001, were the words independent
FREQUENT = ["l1", "kind", "size", "rank", "item", "count", "per_1000", "writers"]
KEY = [*FREQUENT, "others_per_1000", "use", "log_ratio", "g2"]


def frequent_and_key(
    documents: Sequence[Document], essays: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    words = [list(map(as_word, d.tokens.words)) for d in documents]
    tags = [
        [tag if word else BREAK for word, tag in zip(kept, d.tokens.tags, strict=True)]
        for kept, d in zip(words, documents, strict=True)
    ]
    frequent: list[tuple[object, ...]] = []
    key: list[tuple[object, ...]] = []
    for kind, items in (("words", words), ("tags", tags)):
        for row in _rows(count_ngrams(Stream.of_words(items), LONGEST), kind, essays):
            (frequent if len(row) == len(FREQUENT) else key).append(row)
    return pd.DataFrame(frequent, columns=FREQUENT), pd.DataFrame(key, columns=KEY)


def _rows(ngrams: Ngrams, kind: str, essays: pd.DataFrame) -> Iterator[tuple[object, ...]]:
    known = essays["l1"].to_numpy() != ""
    everyone = ngrams.counts[known].sum(axis=0, dtype=float)
    for l1, rows in essays[known].groupby("l1").groups.items():
        counts, (people, names) = ngrams.counts[rows.to_numpy()], pd.factorize(essays["writer"][rows])
        group, writers = counts.sum(axis=0, dtype=float), rows_using(summed_by(people, counts))
        enough = max(LEAST_WRITERS, LEAST_SHARE_OF_WRITERS * len(names))
        for size, totals in ngrams.totals.items():
            columns = np.flatnonzero(ngrams.sizes == size)
            own, own_total = group[columns], totals[rows].sum()
            rest, rest_total = everyone[columns] - own, totals[known].sum() - own_total
            if not own_total:
                continue
            rate = 1000 * own / own_total
            for rank, i in enumerate(_best(own, own > 0), 1):
                yield (
                    l1,
                    kind,
                    size,
                    rank,
                    ngrams.spell(columns[i]),
                    int(own[i]),
                    rate[i],
                    writers[columns[i]],
                )
            if len(names) < LEAST_WRITERS or essays["writer"][known].nunique() - len(names) < LEAST_WRITERS:
                continue
            if not rest_total:
                continue
            g2 = log_likelihood(own, own_total, rest, rest_total)
            ratio = np.log2(np.maximum(own, 0.5) / own_total / (np.maximum(rest, 0.5) / rest_total))
            sides = {"more": (ratio > 0) & (writers[columns] >= enough), "less": ratio < 0}
            for use, side in sides.items():
                for rank, i in enumerate(_best(g2, side & (g2 >= LEAST_G2)), 1):
                    yield (
                        *(l1, kind, size, rank, ngrams.spell(columns[i]), int(own[i]), rate[i]),
                        *(writers[columns[i]], 1000 * rest[i] / rest_total, use, ratio[i], g2[i]),
                    )


def _best(values: np.ndarray, eligible: np.ndarray) -> np.ndarray:
    places = np.flatnonzero(eligible)
    return places[np.argsort(-values[places], kind="stable")[:LISTED]]


def log_likelihood(own: np.ndarray, own_total: float, rest: np.ndarray, rest_total: float) -> np.ndarray:
    """G² of each item's two-by-two table: this item or another, in this group or the rest."""

    def fit(count: np.ndarray, total: float) -> np.ndarray:
        return xlogy(count, count / total) + xlogy(total - count, 1 - count / total)

    return 2 * (fit(own, own_total) + fit(rest, rest_total) - fit(own + rest, own_total + rest_total))
