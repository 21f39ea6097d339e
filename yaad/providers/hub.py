"""Models from the Hugging Face hub, kept in its cache."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path, PurePosixPath

from yaad.model.errors import ProviderError
from yaad.providers.model_folder import DESCRIPTIONS, TOKENIZERS, choose_weights, data_files

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
# Its owner can move its branch, and a mirror can send anything.
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_SHA256 = {
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}
_LISTING_SECONDS = 20


def snapshot(name: str) -> Path | None:
    """The model's folder in the hub's cache, read by its documented layout.

    The hub's own look-up imports its HTTP client, which takes longer than loading the model.
    """
    from huggingface_hub.constants import HF_HUB_CACHE

    folder = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    if name == DEFAULT_MODEL:
        return folder / "snapshots" / _REVISION
    if not (folder / "refs/main").is_file():
        return None
    return folder / "snapshots" / (folder / "refs/main").read_text().strip()


def download_default() -> None:
    """Fetch the files that are missing or altered. Those that are right need no network."""
    from huggingface_hub import hf_hub_download

    folder = snapshot(DEFAULT_MODEL)
    assert folder
    for file, digest in _SHA256.items():
        if not _keep_if_right(folder / file, digest):
            with _explained(DEFAULT_MODEL):
                arrived = Path(hf_hub_download(DEFAULT_MODEL, file, revision=_REVISION))
            if not _keep_if_right(arrived, digest):
                raise ProviderError(
                    f"{file} of {DEFAULT_MODEL} arrived with the wrong SHA-256 digest, and was "
                    "deleted. Check HF_ENDPOINT and any proxy, and run `yaad init` again."
                )


def download(name: str) -> None:
    """Fetch one set of weights and what describes them; a repository may hold gigabytes more."""
    from huggingface_hub import hf_hub_download, model_info

    with _explained(name):
        listed = model_info(name, timeout=_LISTING_SECONDS).siblings or []
        files = {each.rfilename for each in listed}
        weights = choose_weights(files)
        if weights and not files.isdisjoint(TOKENIZERS):
            # The weights come last, so that an interrupted download never looks complete.
            for file in (*DESCRIPTIONS, *TOKENIZERS):
                if file in files:
                    hf_hub_download(name, file)
            for file in data_files(Path(hf_hub_download(name, weights))):
                hf_hub_download(name, str(PurePosixPath(weights).parent / file))
            return
    raise ProviderError(
        f"{name} lacks a model.onnx or a tokenizer.json. Set embeddings.model to an ONNX export of it."
    )


def _keep_if_right(file: Path, digest: str) -> bool:
    if file.is_file() and sha256(file.read_bytes()).hexdigest() == digest:
        return True
    for each in (file.resolve(), file):  # the cache's files are links to its blobs
        each.unlink(missing_ok=True)
    return False


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub client raises its own, httpx's and the system's
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in (401, 403, 404):
            raise ProviderError(
                f"The hub does not offer {name} (HTTP {status}). "
                "Check embeddings.model, and for a private model HF_TOKEN."
            ) from error
        raise ProviderError(
            f"Could not download {name} ({type(error).__name__}). "
            "Run `yaad init` again when you are online."
        ) from error
