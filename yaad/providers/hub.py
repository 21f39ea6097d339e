"""Models from the Hugging Face hub, kept in its cache."""

from pathlib import Path, PurePosixPath

from yaad.model.errors import ProviderError
from yaad.providers.model_folder import DESCRIPTIONS, TOKENIZERS, choose_weights, data_files

_LISTING_SECONDS = 20


def snapshot(name: str) -> Path | None:
    """The model's folder in the hub's cache, read by its documented layout.

    The hub's own look-up imports its HTTP client, which takes longer than loading the model.
    """
    from huggingface_hub.constants import HF_HUB_CACHE

    folder = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    if not (folder / "refs/main").is_file():
        return None
    return folder / "snapshots" / (folder / "refs/main").read_text().strip()


def download(name: str) -> None:
    """Fetch one set of weights and what describes them; a repository may hold gigabytes more."""
    from huggingface_hub import hf_hub_download, model_info

    try:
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
    raise ProviderError(
        f"{name} lacks a model.onnx or a tokenizer.json. Set embeddings.model to an ONNX export of it."
    )
