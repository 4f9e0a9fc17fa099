"""RoBERTa's forward pass in NumPy, which is as fast on a CPU as PyTorch and spares its gigabytes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import softmax

DEPTH = 2 / 3  # of the layers; the later ones serve the guessing of words, and tell less about grammar


@dataclass(frozen=True, eq=False)
class Roberta:
    config: Mapping[str, Any]
    weights: Mapping[str, np.ndarray]

    def states(self, tokens: Sequence[int]) -> np.ndarray:
        """A row for each token."""
        ids = [self.config["bos_token_id"], *tokens, self.config["eos_token_id"]]
        positions = np.arange(len(ids)) + self.config["pad_token_id"] + 1
        states = sum(
            self.weights[f"roberta.embeddings.{kind}_embeddings.weight"][rows]
            for kind, rows in (("word", ids), ("position", positions), ("token_type", [0]))
        )
        states = self._normalised("roberta.embeddings", np.asarray(states, dtype=np.float32))
        for number in range(round(DEPTH * self.config["num_hidden_layers"])):
            layer = f"roberta.encoder.layer.{number}"
            states = self._added(f"{layer}.attention.output", self._attended(layer, states), states)
            inner = _gelu(self._linear(f"{layer}.intermediate.dense", states))
            states = self._added(f"{layer}.output", inner, states)
        return states[1:-1]

    def _attended(self, layer: str, states: np.ndarray) -> np.ndarray:
        by_head = (len(states), self.config["num_attention_heads"], -1)
        query, key, value = (
            self._linear(f"{layer}.attention.self.{part}", states).reshape(by_head).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        attention = softmax(query @ key.swapaxes(1, 2) / query.shape[2] ** 0.5, axis=2)
        return (attention @ value).swapaxes(0, 1).reshape(states.shape)

    def _added(self, name: str, change: np.ndarray, states: np.ndarray) -> np.ndarray:
        return self._normalised(name, states + self._linear(f"{name}.dense", change))

    def _linear(self, name: str, states: np.ndarray) -> np.ndarray:
        return states @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _normalised(self, name: str, states: np.ndarray) -> np.ndarray:
        spread = np.sqrt(states.var(axis=1, keepdims=True) + self.config["layer_norm_eps"])
        scaled = (states - states.mean(axis=1, keepdims=True)) / spread
        return scaled * self.weights[f"{name}.LayerNorm.weight"] + self.weights[f"{name}.LayerNorm.bias"]


def _gelu(x: np.ndarray) -> np.ndarray:
    """The usual approximation, since the exact function is slow."""
    return 0.5 * x * (1 + np.tanh(0.7978846 * x * (1 + 0.044715 * x * x)))
