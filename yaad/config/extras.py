"""The parts of yaad that are installed only on request."""

from importlib import import_module

from yaad.model.errors import YaadError


def require_extra(extra: str, *modules: str) -> None:
    for module in modules:
        try:
            import_module(module)
        except ImportError:
            remedy = f'Run `pip install "yaad-memory[{extra}]"`.'
            raise YaadError(f"{module} is not installed. {remedy}") from None
