"""Runs a sentence model with ONNX Runtime."""

import os
from collections.abc import Callable
from functools import cache
from threading import Lock
from typing import Any

from yaad.model.errors import ProviderError
from yaad.providers.model_folder import Layout

_POOLINGS: dict[str, Callable[[Any], Any]] = {
    "mean": lambda tokens: tokens.mean(axis=0, dtype="float32"),
    "cls": lambda tokens: tokens[0],
    "max": lambda tokens: tokens.max(axis=0),
    "lasttoken": lambda tokens: tokens[-1],
}
# By preference. BERT's `pooler_output` is pooled too, but was trained for something else.
_OUTPUTS = ("sentence_embedding", "token_embeddings", "last_hidden_state")
_TYPES = {"tensor(int32)": "int32", "tensor(float)": "float32", "tensor(bool)": "bool"}


class Network:
    """Its methods pass on the errors of libraries that have no exception base of their own."""

    def __init__(self, layout: Layout) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # texts are short, and a pool would spin beside the graph
        options.log_severity_level = 4  # errors are raised as well
        self._layout = layout
        self._open = cache(
            lambda: onnxruntime.InferenceSession(layout.weights, options, ["CPUExecutionProvider"])
        )
        self._opening = Lock()
        self._tokenizer = Tokenizer.from_file(str(layout.tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(layout.max_tokens)

    def session(self) -> Any:
        """The first call takes a tenth of a second, in which other threads run."""
        with self._opening:
            return self._open()

    def run(self, text: str) -> Any:
        """One text a run: an int8 model scales by its whole input, so in a batch a text's
        vector would depend on its companions."""
        import numpy as np

        session = self.session()
        types = {each.name: _TYPES.get(each.type, "int64") for each in session.get_inputs()}
        outputs = [each.name for each in session.get_outputs()]
        wanted = next((name for name in _OUTPUTS if name in outputs), outputs[0])
        ids = self._tokenizer.encode(text).ids
        known = {
            "input_ids": ids,
            "attention_mask": [1] * len(ids),
            "token_type_ids": [0] * len(ids),
            "position_ids": range(len(ids)),
        }
        if unknown := types.keys() - known.keys():
            raise self._unsupported(f"takes the input {min(unknown)}")
        inputs = {name: np.array([known[name]], dtype) for name, dtype in types.items()}
        output = session.run([wanted], inputs)[0][0]
        if output.ndim == 1:
            return output
        if self._layout.has_head:
            raise self._unsupported("has a Dense layer that its ONNX file leaves out")
        if self._layout.pooling not in _POOLINGS:
            raise self._unsupported(f"pools by {self._layout.pooling}")
        return _POOLINGS[self._layout.pooling](output)

    def _unsupported(self, what: str) -> ProviderError:
        return ProviderError(
            f"The model in {self._layout.folder} {what}, so yaad cannot run it. "
            "Set embeddings.model to an export that turns tokens into a sentence_embedding."
        )
