"""The only module that runs spaCy."""

import gc
import threading
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path

lazy import spacy
lazy from spacy.language import Language
lazy from spacy.tokens import Doc

from analysis.errors import Refusal
from annotator.language.dictionary import Dictionary
from annotator.language.model import vectors_for
from annotator.language.parse import Parse, Row
from annotator.language.reattaching import reattach
from annotator.language.retagging import retag
from annotator.language.tidying import Passage, passages

_PASSAGES_AT_ONCE = 64
_COLUMNS: list[int | str] = ["IDX", "LENGTH", "TAG", "POS", "LEMMA", "HEAD", "DEP", "SENT_START"]
_loading = threading.Lock()


class Pipeline:
    def __init__(self, model: Path | str) -> None:
        try:
            self._nlp = spacy.load(model, exclude=["ner", "senter"])
        except (OSError, ValueError) as error:
            raise Refusal(
                f"The language model at {model} could not be loaded. If it is damaged, delete it and try "
                f"again. spaCy said: {str(error).strip().splitlines()[0]}",
                code="model_unusable",
            ) from error
        meta = self._nlp.meta
        self.name = f"{meta['lang']}_{meta['name']}-{meta['version']}"
        self.dictionary = _dictionary(self._nlp, vectors_for(model))
        self._busy = threading.RLock()  # spaCy writes to its vocabulary as it parses

    def parse(self, texts: Sequence[str]) -> list[Parse]:
        essays = [passages(text, self.dictionary) for text in texts]
        seen = (passage.text for essay in essays for passage in essay)
        parses = []
        with self._busy:
            docs = self._nlp.pipe(seen, batch_size=_PASSAGES_AT_ONCE)
            for text, essay in zip(texts, essays, strict=True):
                rows: list[Row] = []
                for passage, doc in zip(essay, islice(docs, len(essay)), strict=True):
                    rows += self._rows(doc, passage, text, first=len(rows))
                parses.append(Parse(text, rows, self.name))
        for parse in parses:
            retag(parse, self.dictionary)
            reattach(parse)
        return parses

    def _rows(self, doc: Doc, passage: Passage, text: str, *, first: int) -> Iterator[Row]:
        strings, origins = doc.vocab.strings, passage.origins
        table = doc.to_array(_COLUMNS)
        heads = table[:, _COLUMNS.index("HEAD")].astype("int64").tolist()
        for i, (at, length, tag, pos, lemma_id, _, dep, opens) in enumerate(table.tolist()):
            start, end, lemma = origins[at], origins[at + length], strings[lemma_id]
            if end - start != length:  # the parser saw a stand-in
                lemma = "a" if lemma == "the" else text[start:end]
            yield (
                start,
                end,
                strings[tag],
                strings[pos],
                lemma,
                first + i + heads[i],
                strings[dep],
                opens == 1,
            )


def _dictionary(nlp: Language, borrowed_vectors: Path | None) -> Dictionary:
    vocab = type(nlp.vocab)().from_disk(borrowed_vectors) if borrowed_vectors else nlp.vocab
    vectors, strings = vocab.vectors, vocab.strings
    lookups = getattr(dict(nlp.pipeline).get("lemmatizer"), "lookups", None)
    lemmas = lookups.get_table("lemma_index", {}) if lookups else {}
    irregular = lookups.get_table("lemma_exc", {}) if lookups else {}

    def vector(word: str) -> Sequence[float] | None:
        row = vectors.key2row.get(strings[word])
        return None if row is None else vectors.data[row]

    return Dictionary(
        nouns=frozenset(lemmas.get("noun", ())),
        adjectives=frozenset(lemmas.get("adj", ())),
        verbs=frozenset(lemmas.get("verb", ())),
        irregular_verbs={form: lemma for form, (lemma, *_) in irregular.get("verb", {}).items()},
        others=frozenset({*lemmas.get("adv", ()), *nlp.Defaults.stop_words}),
        vector=vector,
    )


def pipeline_for(model: Path | str) -> Pipeline:
    with _loading:
        return _load(model)


@cache
def _load(model: Path | str) -> Pipeline:
    pipeline = Pipeline(model)
    gc.freeze()  # the model stays for good, and every full collection would walk through it
    return pipeline
