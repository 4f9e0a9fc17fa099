from collections.abc import Sequence

import pandas as pd

from analysis.corpus.confounds import confounds
from analysis.corpus.documents import NOT_GIVEN, Document, about
from analysis.corpus.outcome import Outcome, counted, listed
from analysis.errors import Refusal
from analysis.profile.keywords import frequent_and_key
from analysis.profile.measures import descriptives, distributions, measure

FEW_WRITERS = 10
GROUPINGS = {
    "by_l1": ["l1"],
    "by_level": ["proficiency"],
    "by_topic": ["topic"],
    "by_l1_and_level": ["l1", "proficiency"],
    "by_l1_and_topic": ["l1", "topic"],
}


def profile(documents: Sequence[Document], forms: Sequence[str]) -> Outcome:
    """`forms` are the keys of each document's `forms`, in the order in which to show them."""
    if not documents:
        raise Refusal("There are no essays with a text to describe.", code="no_essays")
    essays = about(documents).join(pd.DataFrame(map(measure, documents)))
    for form in forms:
        essays[f"n_{form}"] = [document.forms.get(form, 0) for document in documents]
    outcome = Outcome()
    links, outcome.warnings = confounds(essays)
    frequent, key = frequent_and_key(documents, essays)
    named = essays.replace({name: {"": NOT_GIVEN} for name in ("l1", "proficiency", "topic")})
    outcome.tables = {
        "descriptives": descriptives(named, forms),
        "confounds": links,
        **{name: distributions(named, by) for name, by in GROUPINGS.items()},
        "frequent": frequent,
        "keywords": key,
        "essay_measures": essays.drop(columns="writer"),
    }
    _summarise(outcome, essays)
    return outcome


def _summarise(outcome: Outcome, essays: pd.DataFrame) -> None:
    writers = essays[essays["l1"] != ""].groupby("l1")["writer"].nunique()
    outcome.findings.append(
        f"{counted(len(essays), 'essay')} by {counted(essays['writer'].nunique(), 'writer')} of "
        f"{counted(len(writers), 'first language')}, with {counted(essays['words'].sum(), 'word')} and "
        f"{counted(outcome.tables['descriptives']['nps'].sum(), 'target noun phrase')}."
    )
    links = outcome.tables["confounds"]
    if links["confounded"].any():
        outcome.findings.append(
            f"The groups differ in {listed(list(links['variable'][links['confounded']]))} as well as in L1, "
            "so a difference between them need not be an effect of L1."
        )
    elif len(links):
        outcome.findings.append(f"L1 shows no strong link with {listed(list(links['variable']))}.")
    if len(writers) < 2:
        outcome.notes.append("There are fewer than two first languages, so no groups are compared.")
    if few := list(writers.index[writers < FEW_WRITERS]):
        outcome.notes.append(
            f"Fewer than {FEW_WRITERS} writers stand for {listed(few)}. Such figures describe a few people, "
            "not a language group."
        )
    for column, noun in (("topic", "topic"), ("proficiency", "level")):
        if (essays[column] == "").all():
            outcome.notes.append(f"No essay has a {noun}, so the groups could not be compared on that.")
    if unknown := int((essays["l1"] == "").sum()):
        outcome.notes.append(f"Not compared, for lack of a first language: {counted(unknown, 'essay')}.")
    if not essays["is_reference"].any():
        outcome.notes.append("There are no native writers here. MuPDAR needs them as its reference group.")
