from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.corpus.confounds import confounds
from analysis.corpus.documents import Document, about, held_out_together
from analysis.corpus.ngrams import rows_using, summed_by
from analysis.corpus.outcome import Outcome, Progress, counted, listed, no_progress
from analysis.errors import Refusal
from analysis.identification import scoring
from analysis.identification.classifier import Classifier
from analysis.identification.features import Block, feature_blocks

LEAST_WRITERS = 2  # one to learn from while the other is left out
FEW_WRITERS = 10
MOST_TRAINING_ESSAYS = 10_000  # memory grows with the square
FEATURES_LISTED = 10  # for each L1 and kind
FULL, MASKED = "all", "without names and topic words"
PREDICTED = {FULL: "predicted", MASKED: "predicted_without_topic_words"}
FEATURE_COLUMNS = ["features", "l1", "kind", "feature", "weight", "writers", "share", "others_share"]


def identify(
    documents: Sequence[Document], test: Sequence[Document] = (), *, progress: Progress = no_progress
) -> Outcome:
    """The table `predictions` has a row for each of `test` if there is any, else for each of `documents`."""
    outcome, everything = Outcome(), [*documents, *test]
    if not documents:
        raise Refusal("There are no essays with a text to learn from.", code="no_essays")
    essays = about(everything)
    essays["is_test"] = essays.index >= len(documents)
    essays["group"] = held_out_together(list(essays["writer_id"]), [d.text.strip() for d in everything])
    labels = _labels(essays[~essays["is_test"]], outcome)
    scored = essays["l1"].isin(labels)
    training = _training(essays[scored & ~essays["is_test"]], outcome)
    telling = []
    for step, (name, column) in enumerate(PREDICTED.items()):
        progress(step, len(PREDICTED), "Learning the first languages")
        blocks = feature_blocks(everything, essays, masked=name == MASKED)
        codes = pd.Categorical(training["l1"], labels).codes
        classifier = Classifier([block.values for block in blocks], training.index.to_numpy(), codes)
        scores = pd.DataFrame(classifier.scores(essays["group"].to_numpy()), columns=labels)
        essays[column] = scores.idxmax(axis=1)
        if name == FULL:
            # The L1 is no part of this key: essays must not be pooled by the answer.
            person = [essays[key] for key in ("is_test", "source", "writer_id")]
            essays["predicted_for_writer"] = scores.groupby(person).transform("mean").idxmax(axis=1)
        telling += [(name, *row) for b in blocks for row in _telling(b, classifier, training, labels)]
    columns = ["essay_id", "l1", *PREDICTED.values(), "predicted_for_writer", "writer_id", "source"]
    outcome.tables["predictions"] = essays.loc[essays["is_test"] == bool(test), columns]
    if test:
        outcome.tables["cross_validation"] = essays.loc[~essays["is_test"], columns]
    outcome.tables["features"] = pd.DataFrame(telling, columns=FEATURE_COLUMNS)
    _evaluate(outcome, essays[scored], labels)
    _summarise(outcome, essays, labels)
    return outcome


def _labels(essays: pd.DataFrame, outcome: Outcome) -> list[str]:
    writers = essays[essays["l1"] != ""].groupby("l1")["group"].nunique()
    labels = list(writers.index[writers >= LEAST_WRITERS])
    if len(labels) < 2:
        found = listed([f"{l1} ({counted(n, 'writer')})" for l1, n in writers.items()] or ["none"])
        raise Refusal(
            f"Telling first languages apart takes two of them, with at least {LEAST_WRITERS} writers of "
            f"different texts each. Found: {found}.",
            code="too_few_groups",
        )
    if alone := [str(l1) for l1 in writers.index if l1 not in labels]:
        outcome.notes.append(
            f"Neither learned nor scored, because one writer cannot be both learned from and tested: "
            f"{listed(alone)}. Those essays get the nearest of the other languages."
        )
    if unknown := int((essays["l1"] == "").sum()):
        outcome.notes.append(f"Predicted but not scored, for lack of an L1: {counted(unknown, 'essay')}.")
    if few := [l1 for l1 in labels if writers[l1] < FEW_WRITERS]:
        outcome.warnings.append(
            f"Fewer than {FEW_WRITERS} writers stand for {listed(few)}, so their figures are rough."
        )
    return labels


def _training(essays: pd.DataFrame, outcome: Outcome) -> pd.DataFrame:
    if len(essays) <= MOST_TRAINING_ESSAYS:
        return essays
    outcome.notes.append(
        f"The classifier learned from a sample of {MOST_TRAINING_ESSAYS:,} of the {len(essays):,} essays, "
        "spread over the languages and writers. All were tested."
    )
    shuffled = essays.sample(frac=1, random_state=0)
    by_writer = shuffled.iloc[shuffled.groupby("group").cumcount().argsort(kind="stable")]
    turns = by_writer.groupby("l1").cumcount().sort_values(kind="stable")
    return essays.loc[turns.index[:MOST_TRAINING_ESSAYS]].sort_index()


def _telling(block: Block, classifier: Classifier, training: pd.DataFrame, labels: list[str]) -> list[tuple]:
    """The features of most weight for each L1, among those that several of its writers use."""
    values = block.values[training.index.to_numpy()]
    weights, everywhere, rows = values.T @ classifier.essay_weights, rows_using(values), []
    for number, l1 in enumerate(labels):
        own = (training["l1"] == l1).to_numpy()
        used = rows_using(values[own])
        writers = rows_using(summed_by(pd.factorize(training["writer"][own])[0], values[own]))
        share, others = used / own.sum(), (everywhere - used) / (~own).sum()
        fit = np.flatnonzero((writers >= LEAST_WRITERS) & (weights[:, number] > 0) & (share > others))
        for i in fit[np.argsort(-weights[fit, number], kind="stable")[:FEATURES_LISTED]]:
            spelled = block.ngrams.spell(i).replace(" ", "␣" if block.kind == "characters" else " ")
            rows.append((l1, block.kind, spelled, weights[i, number], writers[i], share[i], others[i]))
    return rows


def _evaluate(outcome: Outcome, essays: pd.DataFrame, labels: list[str]) -> None:
    accuracy, by_l1, matrices = [], [], []
    for is_test, part in essays.groupby("is_test"):
        tested, truth = "test" if is_test else "cross-validation", part["l1"]
        guesses = {name: part[column] for name, column in PREDICTED.items()}
        if part["group"].duplicated().any():
            guesses["all, pooling each writer’s essays"] = part["predicted_for_writer"]
        if not is_test and part["topic"].nunique() > 1:
            by_topic = scoring.guess_from(part["topic"], truth, part["group"])
            # Where topics are balanced, leaving a writer out makes this guess worse than chance.
            if (by_topic == truth).sum() > truth.value_counts().max():
                guesses["topic alone"] = by_topic
        guesses["none: always the largest group"] = pd.Series(truth.mode()[0], part.index)
        for name, guess in guesses.items():
            matrix, right = scoring.confusions(truth, guess, labels), guess == truth
            figures = scoring.per_label(matrix)
            interval = scoring.accuracy_interval(right, part["group"])
            macro = figures["f1"][figures["essays"] > 0].mean()
            accuracy.append((tested, name, len(part), right.mean(), *interval, macro))
            if name in PREDICTED:
                by_l1.append(figures.assign(tested=tested, features=name))
                matrices.append(
                    matrix.reset_index()
                    .melt("l1", var_name="predicted", value_name="essays")
                    .assign(tested=tested, features=name)
                )
    columns = ["tested", "features", "essays", "accuracy", "low", "high", "macro_f1"]
    outcome.tables["accuracy"] = pd.DataFrame(accuracy, columns=columns)
    outcome.tables["by_l1"] = pd.concat(by_l1, ignore_index=True)
    outcome.tables["confusion"] = pd.concat(matrices, ignore_index=True)


def _summarise(outcome: Outcome, essays: pd.DataFrame, labels: list[str]) -> None:
    for tested, rows in outcome.tables["accuracy"].groupby("tested"):
        accuracy, best = rows.set_index("features")["accuracy"], rows.iloc[0]
        interval = "" if np.isnan(best["low"]) else f" (95% interval {best['low']:.0%} to {best['high']:.0%})"
        outcome.findings.append(
            f"{'In the test file' if tested == 'test' else 'On writers it had not seen'}, the classifier "
            f"chose the right one of {len(labels)} first languages for {accuracy[FULL]:.1%} of "
            f"{counted(best['essays'], 'essay')}{interval}. Always naming the largest group gives "
            f"{accuracy.iloc[-1]:.1%}."
        )
        topic = f" The topic alone gives {accuracy['topic alone']:.1%}." if "topic alone" in accuracy else ""
        outcome.findings.append(
            f"Without names and topic words it is right for {accuracy[MASKED]:.1%}.{topic}"
        )
    test, rest = essays[essays["is_test"]], essays[~essays["is_test"]]
    outcome.warnings[:0] = confounds(rest[rest["l1"].isin(labels)])[1]
    if shared := int(test["group"].isin(rest["group"]).sum()):
        outcome.notes.append(
            f"The writer id or text of {counted(shared, 'test essay')} is also among the essays learned "
            "from. Each was predicted by a classifier that left those out."
        )
    if unlearned := sorted(set(test["l1"]) - {"", *labels}):
        outcome.notes.append(
            f"Test essays of {listed(unlearned)} are not scored, because that was not learned."
        )
