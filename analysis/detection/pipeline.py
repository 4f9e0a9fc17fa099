from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import GroupKFold

from analysis.corpus.documents import held_out_together
from analysis.corpus.ngrams import rows_using
from analysis.corpus.outcome import Outcome, Progress, counted, no_progress
from analysis.detection.encoder import Encoder
from analysis.detection.evaluation import Ranking, verdicts
from analysis.detection.models import LEAST_USES, MOST_EXAMPLES, CorrectionLearner, adapt, learn, weigh_habits
from analysis.detection.slots import Text
from analysis.detection.trees import Trees
from analysis.errors import Refusal

FOLDS = 5
LEAST_NATIVE_SLOTS, ENOUGH_NATIVE_SLOTS = 50, 10_000
LEAST_ERRORS, ENOUGH_ERRORS = 20, 200
LEAST_CORRECTED_WRITERS = 3
SETTING_WEIGHT = 0.5
NATIVES, CORRECTIONS = "from natives alone", "with corrections"
_HASHER = FeatureHasher(2**22, input_type="string", dtype=np.float32, alternate_sign=False)


@dataclass
class Detected(Outcome):
    """The table `detections` has a row for each slot of the checked texts, which `text` numbers from 0."""

    method: str = NATIVES


def detect(
    texts: Iterable[Text],
    forms: Sequence[str],
    *,
    encoder: Encoder | None = None,
    test_natives: bool = True,
    progress: Progress = no_progress,
) -> Detected:
    outcome = Detected()
    slots, context, setting, traits, contents = _gather(texts, forms)
    written, corrected = slots["written"].to_numpy(), slots["corrected"].to_numpy()
    trees = Trees(traits, slots["group"].to_numpy())
    natives = np.flatnonzero(slots["is_native"])
    taught = np.flatnonzero(corrected >= 0)
    has_corrections = _enough_corrections(slots.iloc[taught], outcome)
    has_natives = _enough_natives(written[natives], has_corrections, outcome)

    progress(0, 0, "Learning native usage")
    usage = np.full((len(slots), len(forms)), 1 / len(forms))
    if has_natives:
        usage = learn(context[natives], written[natives], len(forms))(context)
        if test_natives:
            _test_on_natives(context[natives], slots.iloc[natives], forms, outcome)
    groups = slots.groupby(["is_native", "l1"]).ngroup().to_numpy()
    writers, is_native = slots.groupby([groups, "group"]).ngroup().to_numpy(), slots["is_native"].to_numpy()
    alone, habits = weigh_habits(usage, written, groups, writers)
    if has_natives and slots["group"][~is_native].nunique() > 1:
        progress(0, 0, "Adapting to the learners’ subjects")
        alone[is_native] = np.eye(len(forms))[written[is_native]]
        usage[~is_native] = adapt(context, trees, alone, is_native)
        alone, habits = weigh_habits(usage, written, groups, writers)
    methods = {NATIVES: alone} if has_natives else {}
    if has_corrections:
        features = sparse.hstack([context, SETTING_WEIGHT * setting], format="csr")
        vectors = _encoded(encoder, slots, contents, outcome, progress) if encoder else None
        learner = CorrectionLearner(features, trees, written, usage, habits, vectors)
        methods[CORRECTIONS] = _by_unseen_writer(learner, slots, len(forms), progress)
        _compare(
            {m: Ranking(p[taught], written[taught], corrected[taught]) for m, p in methods.items()}, outcome
        )
    elif encoder:
        outcome.notes.append("The encoder was not used, since it only helps to learn from corrections.")

    expected, scores = verdicts(methods[outcome.method], written)
    names = np.array(forms)
    table = slots.assign(form=names[written], expected=names[expected], score=scores)[slots["is_checked"]]
    columns = ["text", "essay_id", "l1", "start", "end", "head_start", "form", "expected", "score"]
    outcome.tables["detections"] = table[columns].reset_index(drop=True)
    return outcome


def _gather(
    texts: Iterable[Text], forms: Sequence[str]
) -> tuple[pd.DataFrame, sparse.csr_array, sparse.csr_array, np.ndarray, list[str]]:
    """Features become numbers text by text, because as strings a corpus's would fill the memory."""
    numbers: dict[str | None, int] = {None: -1} | {form: number for number, form in enumerate(forms)}
    rows: list[tuple[Any, ...]] = []
    about, contexts, settings, traits, contents = [], [], [], [], []
    for number, text in enumerate(texts):
        about.append(
            (text.essay_id, text.writer_id, text.l1, text.is_native, text.is_checked, hash(text.text))
        )
        contents.append(text.text)
        if text.slots:
            rows += [
                (number, s.start, s.end, s.head_start, *s.gap, numbers[s.form], numbers[s.corrected])
                for s in text.slots
            ]
            contexts.append(_HASHER.transform(slot.context for slot in text.slots))
            settings.append(_HASHER.transform(slot.setting for slot in text.slots))
            traits.append(np.array([list(map(hash, slot.traits)) for slot in text.slots], dtype=np.int64))
    essays = pd.DataFrame(
        about, columns=["essay_id", "writer_id", "l1", "is_native", "is_checked", "content"]
    )
    columns = ["text", "start", "end", "head_start", "gap_start", "gap_end", "written", "corrected"]
    slots = pd.DataFrame(rows, columns=columns)
    if not rows or not essays["is_checked"][slots["text"]].any():
        raise Refusal("There is nothing to check: no learner’s essay has a target.", code="no_targets")
    essays["group"] = held_out_together(list(essays["writer_id"]), list(essays["content"]))
    slots = slots.join(essays, on="text")
    slots["is_scored"] = slots["is_checked"] | (slots["corrected"] >= 0)
    return slots, _stacked(contexts), _stacked(settings), np.vstack(traits), contents


def _stacked(parts: list[sparse.csr_matrix]) -> sparse.csr_array:
    features = sparse.csr_array(sparse.vstack(parts, format="csr"))
    return features[:, np.flatnonzero(rows_using(features) >= LEAST_USES)]


def _enough_corrections(taught: pd.DataFrame, outcome: Outcome) -> bool:
    errors, writers = int((taught["written"] != taught["corrected"]).sum()), taught["group"].nunique()
    if errors < LEAST_ERRORS or writers < LEAST_CORRECTED_WRITERS:
        cause = (
            f"The corrections change {counted(errors, 'form')} in the work of {counted(writers, 'writer')}, "
            f"and it takes {LEAST_ERRORS} changes and {LEAST_CORRECTED_WRITERS} writers to use them"
            if len(taught)
            else "There are no teachers’ corrections"
        )
        outcome.notes.append(f"{cause}, so precision and recall are unknown. Read flags as places to look.")
        return False
    outcome.findings.append(
        f"Teachers changed {errors:,} of {len(taught):,} forms in the work of {writers:,} writers."
    )
    if errors < ENOUGH_ERRORS:
        outcome.warnings.append(f"With only {errors} corrected forms, precision and recall are rough.")
    if len(taught) > MOST_EXAMPLES:
        outcome.notes.append(f"Corrections were learned from a sample of {MOST_EXAMPLES:,} forms.")
    return True


def _enough_natives(written: np.ndarray, has_corrections: bool, outcome: Outcome) -> bool:
    if len(written) < LEAST_NATIVE_SLOTS or len(np.unique(written)) < 2:
        lack = (
            f"Native usage cannot be learned from {counted(len(written), 'example')}: it takes "
            f"{LEAST_NATIVE_SLOTS}, of at least two forms."
        )
        if not has_corrections:
            raise Refusal(f"{lack} Add essays by native writers.", code="too_few_natives")
        outcome.notes.append(f"{lack} Only the corrections were used.")
        return False
    outcome.findings.insert(
        0, f"Native usage was learned from {min(len(written), MOST_EXAMPLES):,} examples."
    )
    if len(written) < ENOUGH_NATIVE_SLOTS:
        outcome.warnings.append(
            f"There are only {len(written):,} native examples. Below about {ENOUGH_NATIVE_SLOTS:,}, expect "
            "many false alarms and misses."
        )
    return True


def _test_on_natives(
    context: sparse.csr_array, slots: pd.DataFrame, forms: Sequence[str], outcome: Outcome
) -> None:
    writers, written = slots["group"].nunique(), slots["written"].to_numpy()
    if writers < 2:
        outcome.warnings.append("All native examples are by one writer, whose habits stand for the language.")
        return
    seen, unseen = next(
        GroupKFold(min(FOLDS, writers), shuffle=True, random_state=0).split(slots, groups=slots["group"])
    )
    predicted = learn(context[seen], written[seen], len(forms))(context[unseen]).argmax(axis=1)
    figures = precision_recall_fscore_support(
        written[unseen], predicted, labels=range(len(forms)), average=None, zero_division=np.nan
    )
    columns = dict(zip(("precision", "recall", "f1", "examples"), figures, strict=True))
    outcome.tables["native_usage"] = pd.DataFrame({"form": forms, **columns})
    outcome.findings.insert(
        1,
        "With some native writers held out, the model chose their form in "
        f"{(predicted == written[unseen]).mean():.0%} of {len(unseen):,} cases. Always choosing the "
        f"commonest gives {np.bincount(written[unseen]).max() / len(unseen):.0%}.",
    )


def _encoded(
    encoder: Encoder, slots: pd.DataFrame, contents: Sequence[str], outcome: Outcome, progress: Progress
) -> np.ndarray:
    """Reading is slow, so texts that only teach native usage are left as zeros."""
    vectors = np.zeros((len(slots), encoder.width), dtype=np.float32)
    texts = slots[slots.groupby("text")["is_scored"].transform("any")].groupby("text")
    for done, (_, rows) in enumerate(texts):
        progress(done, len(texts), "Reading the essays with the encoder")
        places = list(rows[["gap_start", "gap_end", "head_start"]].itertuples(index=False, name=None))
        vectors[rows.index] = encoder.vectors(contents[rows["text"].iloc[0]], places)
    outcome.findings.append(f"The encoder {encoder.name} read {counted(len(texts), 'text')}.")
    return vectors


def _by_unseen_writer(
    learner: CorrectionLearner, slots: pd.DataFrame, classes: int, progress: Progress
) -> np.ndarray:
    """No slot is scored by a model that saw its writer's corrections, so the figures hold for all."""
    corrected, groups = slots["corrected"].to_numpy(), slots["group"].to_numpy()
    writers = np.random.default_rng(0).permutation(np.unique(groups[corrected >= 0]))
    folds = np.full(groups.max() + 1, FOLDS)  # the last is for writers without corrections
    folds[writers] = np.arange(len(writers)) % FOLDS
    probabilities = np.full((len(slots), classes), 1 / classes)
    wanted = slots["is_scored"].to_numpy()
    for fold in range(FOLDS + 1):
        progress(fold, FOLDS + 1, "Learning from the corrections")
        if len(rows := np.flatnonzero(wanted & (folds[groups] == fold))):
            taught = np.flatnonzero((corrected >= 0) & (folds[groups] != fold))
            probabilities[rows] = learner.predict(rows, from_rows=taught, corrected=corrected)
    return probabilities


def _compare(rankings: dict[str, Ranking], outcome: Detected) -> None:
    curves = [ranking.by_threshold().assign(method=method) for method, ranking in rankings.items()]
    outcome.tables["precision_recall"] = pd.concat(curves, ignore_index=True)
    for method, ranking in rankings.items():
        precision = ranking.precision_at_a_third
        outcome.findings.append(
            f"{method.capitalize()}, no threshold reaches a recall of a third."
            if np.isnan(precision)
            else f"{method.capitalize()}, {precision:.0%} of flags are right, at a recall of a third."
        )
    outcome.method = max(rankings, key=lambda method: rankings[method].average_precision)
    if outcome.method == NATIVES:
        outcome.notes.append(
            "Learning from the corrections did not help, so the scores are from natives alone."
        )
