"""Reads a sentence model's folder: which weights to run, and how its authors meant them to be run."""

import json
import mmap
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from yaad.model.errors import ProviderError
from yaad.model.frozen import Frozen

TOKENIZERS = ("tokenizer.json", "onnx/tokenizer.json")
DESCRIPTIONS = (
    "modules.json",
    "1_Pooling/config.json",
    "sentence_bert_config.json",
    "tokenizer_config.json",
    "config.json",
)

_WEIGHTS = ("model_quantized.onnx", "model_int8.onnx", "model.onnx")  # the quickest first
_USUAL_TOKENS = 256
_MOST_TOKENS = 512  # time and memory grow with the square of this
_POOLING_FLAGS = {
    "cls_token": "cls",
    "mean_tokens": "mean",
    "mean_sqrt_len_tokens": "mean",
    "max_tokens": "max",
}
# How protobuf spells the entry {key: "location", value: ...}; the group is the value's length.
_LOCATION = re.compile(rb"\n\x08location\x12([\x01-\x7f])")


class Layout(Frozen):
    """`has_head` says that more layers follow the pooling, which only the weights can supply."""

    folder: Path
    weights: Path
    tokenizer: Path
    pooling: str
    max_tokens: int
    has_head: bool


def choose_weights(files: Collection[str]) -> str | None:
    """Among paths from the model's folder: a usual name, or else the only ONNX file."""
    usual = [path for name in _WEIGHTS for path in (f"onnx/{name}", name) if path in files]
    others = [path for path in files if re.fullmatch(r"(onnx/)?[^/]+\.onnx", path)]
    return usual[0] if usual else others[0] if len(others) == 1 else None


def data_files(weights: Path) -> list[str]:
    """The files in which a model keeps its large tensors, as paths from the folder of `weights`."""
    if not weights.stat().st_size:
        return []
    with weights.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        named = {data[at.end() : at.end() + at[1][0]] for at in _LOCATION.finditer(data)}
    return sorted(name.decode(errors="replace") for name in named)


def read_layout(folder: Path) -> Layout | None:
    """None if the folder lacks weights or a tokenizer."""
    found = (*folder.glob("*.onnx"), *folder.glob("onnx/*.onnx"))
    weights = choose_weights([file.relative_to(folder).as_posix() for file in found])
    tokenizer = next((name for name in TOKENIZERS if (folder / name).is_file()), None)
    if weights is None or tokenizer is None:
        return None
    modules, pooling, sentences, tokens, network = (
        _json(folder / name, list if name == "modules.json" else dict) for name in DESCRIPTIONS
    )
    limits = (
        sentences.get("max_seq_length") or _USUAL_TOKENS,
        tokens.get("model_max_length"),
        network.get("max_position_embeddings"),
        _MOST_TOKENS,
    )
    return Layout(
        folder,
        folder / weights,
        folder / tokenizer,
        _pooling(pooling),
        max_tokens=min(limit for limit in limits if isinstance(limit, int) and limit > 0),
        has_head=any(
            isinstance(module, dict) and str(module.get("type")).endswith("Dense")
            for module in modules
        ),
    )


def _pooling(config: dict[str, Any]) -> str:
    """Older configs have a flag for each mode; newer ones name it."""
    if mode := config.get("pooling_mode"):
        return "+".join(map(str, mode)) if isinstance(mode, list) else str(mode)
    prefix = "pooling_mode_"
    flags = [
        key.removeprefix(prefix) for key, on in config.items() if key.startswith(prefix) and on
    ]
    return "+".join(_POOLING_FLAGS.get(flag, flag) for flag in flags) or "mean"


def _json(file: Path, kind: type) -> Any:
    if not file.is_file():
        return kind()
    try:
        content = json.loads(file.read_bytes())
    except ValueError:
        content = None
    if not isinstance(content, kind):
        raise ProviderError(f"{file} is damaged. Fetch the model again.")
    return content
