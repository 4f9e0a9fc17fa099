"""A practice tally as people read it."""

from collections.abc import Mapping
from dataclasses import dataclass

lazy import numpy as np

from annotator.queries.final_codes import TARGET
from annotator.queries.hiding import shown_values
from annotator.queries.practice import Tally
from annotator.queries.seats import Seat
lazy from analysis.mupdar.matches import sensitivity

FEWEST_FOR_SENSITIVITY = 5  # NPs with the level in the key, and NPs without it


@dataclass(frozen=True)
class LevelScore:
    name: str
    in_key: int
    found: int
    false_alarms: int
    d_prime: float
    c: float


@dataclass(frozen=True)
class FieldScore:
    label: str
    is_parsed: bool
    tally: Tally
    slip: tuple[str, str, int] | None  # the commonest mistake: given, key, NPs
    levels: list[LevelScore]


def field_scores(seat: Seat, tallies: Mapping[str, Tally]) -> list[FieldScore]:
    """The fields that take judgement come first."""
    fields = sorted(seat.project.scheme.fields, key=lambda f: ("judged", "prefilled", "auto").index(f.fill))
    shown = shown_values(seat, tallies)
    scores = [_score(f.label, f.level_names, shown[f.id], f.fill == "auto") for f in fields if f.id in shown]
    if TARGET in shown:
        scores.append(_score("Target or not", {"yes": "target", "no": "no target"}, shown[TARGET], True))
    return scores


def _score(label: str, names: Mapping[str, str], tally: Tally, is_parsed: bool) -> FieldScore:
    slips = [
        (names.get(given, given), names.get(key, key), count)
        for (given, key), count in tally.pairs.most_common()
        if given != key
    ]
    measures = sensitivity(np.array([[[tally.pairs[given, key] for key in names] for given in names]]))
    columns = ("n_signal", "hits", "false_alarms", "d_prime", "c")
    levels = [
        LevelScore(name, *(measures[column][place].item() for column in columns))
        for place, name in enumerate(names.values())
        if min(measures["n_signal"][place], measures["n_noise"][place]) >= FEWEST_FOR_SENSITIVITY
    ]
    return FieldScore(label, is_parsed, tally, next(iter(slips), None), [] if is_parsed else levels)
