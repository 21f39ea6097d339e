"""A sentence model run on this machine, named as on the hub or by its folder."""

import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from yaad.model.embedder import Vectors, unit_rows
from yaad.model.errors import ProviderError
from yaad.model.frozen import Frozen
from yaad.providers import hub
from yaad.providers.model_folder import Layout, data_files, read_layout
from yaad.providers.network import Network

DEFAULT_MODEL = hub.DEFAULT_MODEL
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)
_MAX_THREADS = 8


class _Model(Frozen):
    """`version` changes with anything that would change the vectors."""

    layout: Layout
    version: str


class OnnxEmbedder:
    is_local = True

    def __init__(self, model: str) -> None:
        self._given = model
        self._is_on_hub = bool(_HUB_NAME.fullmatch(model))
        # Kept from the first vector on, so that `name` is that of the weights in memory.
        self._running: tuple[_Model, Network, int] | None = None

    @property
    def name(self) -> str:
        try:
            model = self._running[0] if self._running else self._find()
        except ProviderError:
            return self._given
        return f"{self._given}@{model.version}"

    def prepare(self) -> None:
        if self._given == DEFAULT_MODEL:
            hub.download_default()
        elif self._is_on_hub:  # asked each time: another program may have fetched only a part
            try:
                hub.download(self._given)
            except ProviderError:
                if not self._works():
                    raise
        self.embed(["yaad"])

    def wake(self) -> bool:
        if not self._running:
            with suppress(Exception):  # `embed` says why
                loader = ThreadPoolExecutor(1)
                loader.submit(_load(self._find(), os.getpid()).session)
                loader.shutdown(wait=False)
                return True
        return False

    def embed(self, texts: Sequence[str]) -> Vectors:
        # A session's threads do not survive a fork.
        running = self._running if self._running and self._running[2] == os.getpid() else None
        model = running[0] if running else self._find()
        try:
            network = running[1] if running else _load(model, os.getpid())
            if len(texts) == 1:
                rows = [network.run(texts[0])]
            else:
                with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as pool:
                    rows = list(pool.map(network.run, texts))
        except ProviderError:
            raise
        except Exception as error:
            remedy = (
                f"Delete {model.layout.folder.parent.parent} and run `yaad init`."
                if self._is_on_hub
                else "Export or copy it again."
            )
            cause = " ".join(str(error).split())
            raise ProviderError(
                f"The model {self._given} cannot be run ({cause:.200}). {remedy}"
            ) from error
        self._running = model, network, os.getpid()
        return unit_rows(rows, len(texts), self._given)

    def _works(self) -> bool:
        with suppress(ProviderError):
            self.embed(["yaad"])
            return True
        return False

    def _find(self) -> _Model:
        try:
            layout, source = self._in_hub_cache() if self._is_on_hub else self._in_folder()
        except OSError as error:
            raise ProviderError(
                f"The model {self._given} cannot be read ({error}). Check its files."
            ) from error
        recipe = [source, layout.weights.name, layout.pooling, layout.max_tokens]
        return _Model(layout, sha256(repr(recipe).encode()).hexdigest()[:8])

    def _in_hub_cache(self) -> tuple[Layout, object]:
        folder = hub.snapshot(self._given)
        if folder is None or (layout := read_layout(folder)) is None:
            raise ProviderError(
                f"The model {self._given} is not downloaded. Run `yaad init` to fetch it."
            )
        return layout, folder.name  # its commit

    def _in_folder(self) -> tuple[Layout, object]:
        folder = Path(os.path.expanduser(self._given))  # noqa: PTH111  (Path's raises for an unknown user)
        # A relative path would let whichever repository is current supply the model.
        if not (folder.is_absolute() and folder.is_dir()):
            raise ProviderError(
                f"embeddings.model is {self._given!r:.200}. "
                f"Give a hub name like {DEFAULT_MODEL}, or the absolute path of a folder that exists."
            )
        if (layout := read_layout(folder)) is None:
            raise ProviderError(
                f"{folder} lacks a model.onnx or a tokenizer.json. Export the model to ONNX there."
            )
        data = (layout.weights.parent / name for name in data_files(layout.weights))
        stats = (file.stat() for file in (layout.weights, layout.tokenizer, *data))
        # A copy can keep the size and the mtime, but not the ctime.
        return layout, [(each.st_size, each.st_mtime_ns, each.st_ctime_ns) for each in stats]


@cache
def _load(model: _Model, process: int) -> Network:
    """Shared by the `Yaad` objects of one `process`."""
    return Network(model.layout)
