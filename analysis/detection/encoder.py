"""Describes slots by what a pretrained masked language model makes of the text around them."""

import json
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from analysis.detection.roberta import Roberta
from analysis.errors import Refusal

# Where a slot's form starts and ends, and where its head starts.
Place = tuple[int, int, int]

FILES = ("config.json", "tokenizer.json", "model.safetensors")
WINDOW, LEAD_IN, LEAD_OUT = 200, 20, 8  # tokens that are read at once, and the context on either side


class Encoder:
    def __init__(self, name: str) -> None:
        """`name` is that of a RoBERTa model on the Hugging Face Hub, or its folder."""
        try:
            from huggingface_hub import hf_hub_download
            from safetensors.numpy import load_file
            from tokenizers import Tokenizer
        except ImportError as error:
            raise Refusal(
                'An encoder needs npcoder’s extra “encoder”: pip install ".[encoder]"', code="no_extra"
            ) from error
        folder = Path(name).expanduser()
        # Lazily, so that another kind of model is refused before its weights are fetched.
        paths = (folder / file if folder.is_dir() else Path(hf_hub_download(name, file)) for file in FILES)
        try:
            config = json.loads(next(paths).read_bytes())
            if config.get("model_type") != "roberta":
                raise ValueError("it is another kind of model")
            self._tokenizer = Tokenizer.from_file(next(paths)).compile()
            self._model = Roberta(config, load_file(next(paths)))
            self._mask = self._tokenizer.get_vocab()["<mask>"]
            self.width = self._model.states([self._mask]).shape[1]
        except Exception as error:  # the libraries' errors share no base class
            raise Refusal(
                f"The encoder “{name}” could not be loaded ({error}). Name a RoBERTa model on the Hugging "
                f"Face Hub, such as FacebookAI/roberta-base, or a folder with its {', '.join(FILES)}.",
                code="encoder_unusable",
            ) from error
        self.name = folder.resolve().name if folder.is_dir() else name

    def vectors(self, text: str, places: Sequence[Place]) -> np.ndarray:
        """The mean of the states at each slot and at its head.

        Every slot gets a mask, whether or not a form is written there, so one reading serves them all.
        """
        ids, (firsts, afters, heads) = self._tokens(re.sub(r"\s", " ", text), np.array(places).T)
        kept = np.ones(len(ids), dtype=bool)
        for first, after in zip(firsts, afters, strict=True):
            kept[first:after] = False
        # Token n sorts at 2n + 1, and a mask before it at 2n.
        order = np.union1d(2 * np.flatnonzero(kept) + 1, 2 * firsts)
        tokens = np.where(order % 2, ids[order // 2], self._mask)
        states = self._read(tokens.tolist())
        return states[np.searchsorted(order, [2 * firsts, 2 * heads + 1])].mean(axis=0)

    def _tokens(self, text: str, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The text's tokens, and which of them starts at each offset."""
        # The tokenizer tells no offsets, so it gets the text in pieces. A word's token includes its space.
        offsets = offsets - (np.array(list(f".{text}"))[offsets] == " ")
        cuts = np.union1d(offsets, [0, len(text)])
        pieces = self._tokenizer.encode_batch(
            [text[start:end] for start, end in pairwise(cuts)],
            add_special_tokens=False,
            encode_special_tokens=True,  # “<mask>” in an essay is text
            padding=None,
            truncation=None,
        )
        before = np.cumsum([0, *map(len, pieces)])
        return np.concatenate([piece.ids for piece in pieces]), before[np.searchsorted(cuts, offsets)]

    def _read(self, tokens: list[int]) -> np.ndarray:
        states = []
        for window in np.array_split(np.arange(len(tokens)), -(-len(tokens) // WINDOW)):
            start = max(0, int(window[0]) - LEAD_IN)
            states.append(self._model.states(tokens[start : window[-1] + 1 + LEAD_OUT])[window - start])
        return np.vstack(states)
