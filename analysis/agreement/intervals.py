"""95% intervals from resampling whole essays, since the NPs of one essay are not independent."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from threadpoolctl import threadpool_limits

MAX_WEIGHTS = 4_000_000  # held at once; bounds memory when there are very many essays


@dataclass(frozen=True)
class Statistic:
    essays: np.ndarray  # those that bear on it
    compute: Callable[[np.ndarray], dict[str, np.ndarray]]


def estimates(statistics: Sequence[Statistic], *, resamples: int, seed: int) -> list[dict[str, float]]:
    """For each statistic, its figures, each with `_low` and `_high`."""
    essays = np.unique(np.concatenate([np.empty(0, int), *(statistic.essays for statistic in statistics)]))
    # The products are small: on a busy machine, more threads spend their time waiting for each other.
    with threadpool_limits(1, user_api="blas"):
        batches = [
            [statistic.compute(weights) for statistic in statistics]
            for weights in _weights(essays, resamples, seed)
        ]
    results = []
    for statistic, parts in zip(statistics, zip(*batches, strict=True), strict=True):
        figures: dict[str, float] = {}
        for name in parts[0]:
            # Rounding hides only the noise of floating point, which would put perfect agreement above 1.
            values = np.concatenate([part[name] for part in parts]).round(12) + 0.0
            low, high = _interval(values[1:], len(statistic.essays))
            figures |= {name: values[0], f"{name}_low": low, f"{name}_high": high}
        results.append(figures)
    return results


def _weights(essays: np.ndarray, resamples: int, seed: int) -> Iterator[np.ndarray]:
    """How often each essay is drawn, in batches of resamples. The data as they are come first."""
    count, height = len(essays), essays.max(initial=0) + 1
    yield np.ones((height, 1))
    random = np.random.default_rng(seed)
    batch = max(MAX_WEIGHTS // height, 1)
    for done in range(0, resamples if count else 0, batch):
        weights = np.zeros((min(batch, resamples - done), height))
        for resample in weights:
            resample[essays] = np.bincount(random.integers(count, size=count), minlength=count)
        yield np.ascontiguousarray(weights.T)


def _interval(resampled: np.ndarray, essay_count: int) -> tuple[float, float]:
    defined = resampled[np.isfinite(resampled)]
    if essay_count < 2 or not defined.size:
        return np.nan, np.nan
    tail = tail_share(essay_count)
    low, high = np.quantile(defined, [tail, 1 - tail])
    return low, high


def tail_share(essay_count: int) -> float:
    """The share of resamples beyond each end of Hesterberg's expanded percentile interval.

    A plain 2.5% is too narrow for the dozen essays of a typical reliability sample.
    """
    df = essay_count - 1
    # Student's t at 97.5% as a series in 1/df, since importing SciPy takes longer than all the resampling.
    t = 1.959964 + 2.372271 / df + 2.822499 / df**2 + 2.555850 / df**3 + 1.589534 / df**4
    return NormalDist().cdf(-t * (essay_count / df) ** 0.5)
