"""A sentence model run on this machine with ONNX Runtime."""

from __future__ import annotations

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from yaad.model.errors import ProviderError

if TYPE_CHECKING:
    from yaad.providers.embedder import Vectors

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
_MAX_TOKENS = 256
_MAX_THREADS = 8


class OnnxEmbedder:
    def __init__(self, name: str) -> None:
        self.name = name

    def prepare(self) -> None:
        if _downloaded(self.name):
            return
        from huggingface_hub import hf_hub_download

        try:
            for file in _FILES:
                hf_hub_download(self.name, file)
        except Exception as error:  # the hub client raises its own, httpx's and the system's
            raise ProviderError(
                f"Could not download {self.name} ({type(error).__name__}). "
                "Run `yaad init` again when you are online."
            ) from error

    def embed(self, texts: Sequence[str]) -> Vectors:
        import numpy as np

        session, tokenizer = _load(self.name, os.getpid())
        wanted = [given.name for given in session.get_inputs()]

        # One text a run: an int8 model scales by its whole input, so in a batch a text's
        # vector would depend on its companions.
        def embed_one(text: str) -> Any:
            ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
            inputs = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            return session.run(None, {name: inputs[name] for name in wanted})[0][0].mean(axis=0)

        if len(texts) == 1:
            rows = [embed_one(texts[0])]
        else:
            with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as pool:
                rows = list(pool.map(embed_one, texts))
        vectors: Vectors = np.array(rows, dtype=np.float32)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors


def _downloaded(name: str) -> list[Path]:
    """The model's files in the hub's cache, read by its documented layout.

    The hub's own look-up imports its HTTP client, which takes longer than loading the model.
    """
    from huggingface_hub.constants import HF_HUB_CACHE

    folder = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    if not (folder / "refs/main").is_file():
        return []
    snapshot = folder / "snapshots" / (folder / "refs/main").read_text().strip()
    files = [snapshot / file for file in _FILES]
    return files if all(file.is_file() for file in files) else []


@cache
def _load(name: str, process: int) -> tuple[Any, Any]:
    """Loaded once for each `process`: a session's threads do not survive a fork."""
    if not (files := _downloaded(name)):
        raise ProviderError(f"The model {name} is not downloaded. Run `yaad init` to fetch it.")
    weights, vocabulary = files
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # texts are short, and a pool would spin beside the graph
    options.log_severity_level = 3
    try:
        session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        tokenizer = Tokenizer.from_file(str(vocabulary))
    except Exception as error:  # neither library has an exception base of its own
        raise ProviderError(
            f"The model {name} cannot be loaded. Delete {vocabulary.parent} and run `yaad init`."
        ) from error
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MAX_TOKENS)
    return session, tokenizer
