"""An essay as plain data."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from unicodedata import normalize

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from analysis.corpus.tokens import Tokens

NOT_GIVEN = "(not given)"
CONTENT_CLASSES = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM", "X", "INTJ"})


@dataclass(frozen=True, slots=True)
class Document:
    essay_id: str
    writer_id: str
    l1: str
    text: str
    tokens: Tokens
    source: str = ""
    proficiency: str = ""
    topic: str = ""
    is_reference: bool = False
    sentences: int = 0
    forms: Mapping[str, int] = field(default_factory=dict)  # how often each form under study occurs


def about(documents: Sequence[Document]) -> pd.DataFrame:
    """One row a document. `writer` numbers the people, whose ids are unique only within a corpus."""
    columns = ["essay_id", "writer_id", "l1", "source", "proficiency", "topic", "is_reference"]
    frame = pd.DataFrame({name: [getattr(document, name) for document in documents] for name in columns})
    topics = frame["topic"]
    frame["topic"] = topics.groupby(topics.map(_topic_key)).transform("first")
    frame["writer"] = frame.groupby(["source", "writer_id", "l1"], sort=False).ngroup()
    frame["words"] = [len(document.text.split()) for document in documents]
    return frame


def _topic_key(topic: str) -> str:
    """Topics are typed by hand, and “Travel” and “travel.” are one."""
    return " ".join(normalize("NFKC", topic).casefold().split()).rstrip(".?!")


def held_out_together(*keys: Sequence[Hashable]) -> np.ndarray:
    """Numbers the groups of rows that share any key, such as a writer or a text."""
    rows = np.arange(len(keys[0]))
    codes = [pd.factorize(np.array(key, dtype=object))[0] for key in keys]
    firsts = np.concatenate([np.unique(code, return_index=True)[1][code] for code in codes])
    links = sparse.coo_array((np.ones(len(firsts)), (np.tile(rows, len(keys)), firsts)), (len(rows),) * 2)
    return connected_components(links, directed=False)[1]
