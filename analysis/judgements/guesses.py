"""Raters' guesses at a writer's L1, after Di Nuovo, Corino & Bosco (2020)."""

import re

import numpy as np
import pandas as pd

from analysis.judgements.data import Judgements
from analysis.judgements.statistics import (
    crossed_interval,
    mcnemar,
    p_above_chance,
    rater_agreement,
    wilson_interval,
)
from analysis.mupdar.matches import sensitivity
from analysis.mupdar.numerics import ratio

CLEAR_CUT = 0.8  # the paper says "nearly all", and gives no figure
CLASSES = ("clear-cut", "confusing", "scattered", "wrong scattered", "wrong clear-cut")
KNOWLEDGE = ("none", "some", "well", "native")


def as_votes(weights: np.ndarray) -> np.ndarray:
    """One vote for the heaviest choice along the last axis, split if several tie; none for no answer."""
    top = np.isclose(weights, weights.max(axis=-1, keepdims=True))
    return np.nan_to_num(ratio(top, top.sum(axis=-1, keepdims=True)))


def vote_class(votes: np.ndarray, truth: np.ndarray) -> str:
    shares = np.round(votes / votes.sum(), 9)
    right, wrong = shares[truth].sum(), shares[~truth].max()
    if right > 0.5:
        return "clear-cut" if right >= CLEAR_CUT else "confusing"
    if wrong > 0.5:
        return "wrong clear-cut"
    return "scattered" if right >= wrong else "wrong scattered"


def scores_by_choice(confusion: np.ndarray) -> dict[str, np.ndarray]:
    """Each choice against the rest. Rows of `confusion` are the truth, and columns the guesses."""
    hits, true, guessed = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    detection = sensitivity(confusion.T[None])
    return {
        "precision": ratio(hits, guessed),
        "recall": ratio(hits, true),
        "accuracy": 1 - (true + guessed - 2 * hits) / confusion.sum(),
        "f1": ratio(2 * hits, true + guessed),
        "d_prime": detection["d_prime"],
        "c": detection["c"],
    }


def guess_tables(everything: Judgements) -> dict[str, pd.DataFrame]:
    """Items also have `classifier`, its answer or "", and `writer_languages`, a free text."""
    data = everything.counted()
    votes = as_votes(data.weights)
    confusion = data.truth.T @ votes.sum(axis=0)
    cells = pd.MultiIndex.from_product([data.choices] * 2, names=["truth", "guess"]).to_frame(index=False)
    texts = _texts(data, votes)
    classes = texts["class"].value_counts().reindex(CLASSES, fill_value=0)
    right = (votes * data.truth).sum(axis=2)
    low, high = crossed_interval(right, data.answered)
    summary = {
        "raters": len(data.raters),
        "texts": len(data.items),
        "answers": data.answered.sum(),
        "accuracy": right.sum() / data.answered.sum(),
        "low": low,
        "high": high,
        "chance": 1 / len(data.choices),
        "majority_accuracy": (as_votes(votes.sum(axis=0)) * data.truth).sum() / len(data.items),
    }
    return {
        "summary": pd.DataFrame([summary]),
        "raters": _raters(data, right),
        "confusion": cells.assign(votes=confusion.ravel(), share=_by_row(confusion).ravel()),
        "by_l1": pd.DataFrame({"l1": data.choices, **scores_by_choice(confusion)}),
        "texts": texts,
        "classes": pd.DataFrame({"class": CLASSES, "texts": classes.to_numpy()}),
        "rater_languages": _by_rater_knowledge(data, votes),
        "writer_languages": _by_writer_languages(data, votes),
        "agreement": rater_agreement({"L1": votes.argmax(axis=2)}, votes.max(axis=2) == 1),
        "clues": _clues(data, right),
        **_beside_the_classifier(data, votes),
    }


def _by_row(table: np.ndarray) -> np.ndarray:
    return ratio(table, table.sum(axis=-1, keepdims=True))


def _raters(data: Judgements, right: np.ndarray) -> pd.DataFrame:
    n, hits = data.answered.sum(axis=1), right.sum(axis=1)
    low, high = wilson_interval(hits, n)
    shares = _by_row(data.weights)
    table = data.raters.drop(columns="counted").assign(
        answered=n,
        right=hits,
        accuracy=hits / n,
        low=low,
        high=high,
        p=p_above_chance(hits, n, 1 / len(data.choices)),
        share_right=np.nansum(shares * data.truth, axis=(1, 2)) / n,
        brier=np.nansum((shares - data.truth) ** 2, axis=(1, 2)) / n,
    )
    return table.sort_values("accuracy", ascending=False, kind="stable")


def _texts(data: Judgements, votes: np.ndarray) -> pd.DataFrame:
    """The hardest first."""
    counts, n = votes.sum(axis=0), data.answered.sum(axis=0)
    leading = [", ".join(np.array(data.choices)[top > 0]) for top in as_votes(counts)]
    table = data.items.drop(columns="text", errors="ignore").assign(
        raters=n,
        right=(counts * data.truth).sum(axis=1) / n,
        share_right=np.nansum(_by_row(data.weights) * data.truth, axis=(0, 2)) / n,
        leading=leading,
        **{"class": [vote_class(*pair) for pair in zip(counts, data.truth, strict=True)]},
        **{f"votes_{choice}": column for choice, column in zip(data.choices, counts.T, strict=True)},
    )
    return table.sort_values(["right", "share_right"], kind="stable")


def _by_rater_knowledge(data: Judgements, votes: np.ndarray) -> pd.DataFrame:
    """Whether those who know a language find it better, or only choose it more often."""
    rows = []
    for place, l1 in enumerate(data.choices):
        for level in KNOWLEDGE:
            group = (data.raters[f"knows_{l1}"] == level).to_numpy()
            if group.any():
                scores = scores_by_choice(data.truth.T @ votes[group].sum(axis=0))
                own = {name: column[place] for name, column in scores.items()}
                rows.append({"l1": l1, "knowledge": level, "raters": group.sum(), **own})
    return pd.DataFrame(rows)


def _by_writer_languages(data: Judgements, votes: np.ndarray) -> pd.DataFrame:
    """Whether a writer's other languages draw the wrong votes."""
    counts, rows = votes.sum(axis=0), []
    stated = data.items["writer_languages"]
    for place, l1 in enumerate(data.choices):
        knows = stated.str.contains(rf"(?<!\w){re.escape(l1)}(?!\w)", case=False).to_numpy()
        others = ~data.truth[:, place]
        if (others & knows).any():
            row: dict[str, object] = {"language": l1}
            for name, texts in (("known", others & knows), ("unknown", others & ~knows)):
                row[f"texts_{name}"] = texts.sum()
                row[f"votes_{name}"] = (
                    counts[texts, place].sum() / counts[texts].sum() if texts.any() else np.nan
                )
            rows.append(row)
    return pd.DataFrame(
        rows, columns=["language", "texts_known", "votes_known", "texts_unknown", "votes_unknown"]
    )


def _clues(data: Judgements, right: np.ndarray) -> pd.DataFrame:
    rater = pd.Index(data.raters["rater"]).get_indexer(pd.Index(data.answers["rater"]))
    item = pd.Index(data.items["item"]).get_indexer(pd.Index(data.answers["item"]))
    marks = data.answers.assign(right=right[rater, item], l1=data.items["truth"].to_numpy()[item])
    marks = marks.explode("clues").dropna(subset="clues")
    marks = marks.assign(clue=marks["clues"].astype(str).str.casefold()).drop_duplicates(
        ["rater", "item", "clue"]
    )
    table = marks.groupby(["l1", "clue"], as_index=False).agg(
        marked=("rater", "size"), texts=("item", "nunique"), right=("right", "mean")
    )
    return table.sort_values("marked", ascending=False, kind="stable")


def _beside_the_classifier(data: Judgements, votes: np.ndarray) -> dict[str, pd.DataFrame]:
    """People and the classifier, on the texts that both judged. Its answer may lie outside the choices."""
    answers = data.items["classifier"].to_numpy()
    shared = answers != ""
    if not shared.any():
        return {}
    truth, counts = data.truth[shared], votes.sum(axis=0)[shared]
    machine = answers[shared, None] == np.array(data.choices, dtype=object)
    machine_right = (machine & truth).any(axis=1)
    people_right = (as_votes(counts) * truth).sum(axis=1) == 1
    only_people, only_machine = (people_right & ~machine_right).sum(), (machine_right & ~people_right).sum()
    comparison = {
        "texts": shared.sum(),
        "classifier": machine_right.mean(),
        "raters": (counts * truth).sum() / counts.sum(),
        "majority": people_right.mean(),
        "both": (people_right & machine_right).sum(),
        "only_people": only_people,
        "only_classifier": only_machine,
        "neither": (~people_right & ~machine_right).sum(),
        "p": mcnemar(only_people, only_machine),
        "outside_choices": (~machine.any(axis=1)).sum(),
    }
    hits, true, guessed = (machine & truth).sum(axis=0), truth.sum(axis=0), machine.sum(axis=0)
    people = scores_by_choice(truth.T @ counts)
    by_l1 = {
        "l1": data.choices,
        **{f"people_{name}": people[name] for name in ("precision", "recall", "f1")},
        "classifier_precision": ratio(hits, guessed),
        "classifier_recall": ratio(hits, true),
        "classifier_f1": ratio(2 * hits, true + guessed),
    }
    return {"classifier": pd.DataFrame([comparison]), "classifier_by_l1": pd.DataFrame(by_l1)}
