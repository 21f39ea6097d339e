"""Every setting, with its default, its bounds and who may set it."""

import json
import re
from dataclasses import field, fields
from typing import Any, TypeVar

from yaad.model.errors import InvalidInput, one_of
from yaad.model.frozen import Frozen

T = TypeVar("T")

LLM_OPERATIONS = ("ask", "gate", "extraction", "consolidation", "mental_models", "forward_intent")
_MODEL_NAME = re.compile(r"|none|(?:openai|anthropic|ollama):[!-~]+")


def _setting(default: T, help: str, **rules: Any) -> T:
    """`rules` are the other fields of its `Option`."""
    return field(default=default, metadata={"help": help, **rules})


def _model_for(job: str) -> str:
    return _setting("", f"The language model that {job}; empty for llm.model", project=False)


def _address_of(server: str) -> str:
    return _setting("", f"The address of {server}; empty for the usual one", project=False)


class Settings(Frozen):
    """The field `search_bm25_weight` is the key `bm25_weight` of the section `search`."""

    memory_hot_token_budget: int = _setting(
        800, "Tokens in the brief for pins, conventions, preferences and tasks", bounds=(0, 20_000)
    )
    memory_warm_token_budget: int = _setting(
        800, "Tokens in the brief for decisions, bugs and facts", bounds=(0, 20_000)
    )
    memory_max_memories: int = _setting(
        10_000, "Active memories above which yaad suggests compacting", bounds=(1, 10**9)
    )
    search_bm25_weight: float = _setting(0.1, "Weight of matching words", bounds=(0, 10))
    search_vector_weight: float = _setting(0.1, "Weight of similar meaning", bounds=(0, 10))
    search_graph_weight: float = _setting(1.0, "Weight of the graph's edges", bounds=(0, 10))
    search_recency_weight: float = _setting(0.03, "Weight of time", bounds=(0, 10))
    search_intent: bool = _setting(True, "A question's wording steers the search")
    search_min_similarity: float = _setting(
        0.3, "The cosine below which a memory's meaning is unrelated", bounds=(0, 1)
    )
    search_default_limit: int = _setting(10, "Hits that recall returns", bounds=(1, 1000))
    decay_enabled: bool = _setting(True, "Age and use change rank")
    decay_half_life_days: float = _setting(
        30.0, "Days in which one use loses half its strength", bounds=(0.01, 36_500)
    )
    decay_boost_on_access: float = _setting(
        0.2, "The most that use adds to a score, as a share of it", bounds=(0, 1)
    )
    decay_min_confidence: float = _setting(
        0.1, "The confidence below which a memory is offered for review", bounds=(0, 1)
    )
    decay_session_hours: float = _setting(
        24.0, "Hours after which `gc` expires a session-scope memory", bounds=(0, 8760)
    )
    git_watch: bool = _setting(True, "Git hooks update the graph")
    git_auto_stale: bool = _setting(True, "Anchors are checked against the checkout")
    hooks_ask_at_stop: bool = _setting(
        True, "An agent is asked to settle what it refuted, and to keep a lesson", project=False
    )
    code_ignore: tuple[str, ...] = _setting((), "More .gitignore patterns, for the code index")
    store_lock_timeout: float = _setting(
        30.0, "Seconds to wait for another process", bounds=(0, 3600), project=False
    )
    store_engine: str = _setting(
        "auto", "The graph engine", choices=("auto", "kuzu", "ladybug"), project=False
    )
    embeddings_provider: str = _setting(
        "local",
        "Where vectors come from",
        choices=("local", "ollama", "openai", "none"),
        project=False,
    )
    embeddings_model: str = _setting(
        "",
        "A model's name, or a local one's folder; empty for the provider's default",
        project=False,
    )
    embeddings_base_url: str = _setting(
        "", "The address of the ollama or openai server; empty for the usual one", project=False
    )
    embeddings_timeout: float = _setting(
        20.0, "Seconds to wait for that server", bounds=(1, 600), project=False
    )
    server_host: str = _setting("127.0.0.1", "The address that `serve` listens on", project=False)
    server_port: int = _setting(
        3456, "Its port; 0 for any free one", bounds=(0, 65_535), project=False
    )
    sync_remote: str = _setting(
        "", "A PostgreSQL URL, to share through in place of git", project=False
    )
    llm_model: str = _setting(
        "", "The language model, as provider:model; empty for none", project=False
    )
    llm_ask: str = _model_for("answers `ask`")
    llm_gate: str = _model_for("picks the events worth learning from")
    llm_extraction: str = _model_for("finds memories in events")
    llm_consolidation: str = _model_for("weighs those against what is known")
    llm_mental_models: str = _model_for("writes summaries")
    llm_forward_intent: str = _model_for("predicts what comes next")
    llm_openai_url: str = _address_of("an OpenAI-compatible server")
    llm_anthropic_url: str = _address_of("an Anthropic-compatible server")
    llm_ollama_url: str = _address_of("Ollama")
    llm_timeout: float = _setting(
        120.0, "Seconds to wait for a whole reply", bounds=(0.1, 3600), project=False
    )
    llm_max_tokens: int = _setting(
        16_000,
        "Tokens that Anthropic's models may spend on thinking and a reply",
        bounds=(256, 1_000_000),
        project=False,
    )
    llm_send_private: bool = _setting(
        False, "Private memories go to the language model too", project=False
    )


class Option(Frozen):
    """One setting's description. `project` says whether a repository's own file may set it."""

    key: str
    default: Any
    help: str
    bounds: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()
    project: bool = True

    @property
    def field(self) -> str:
        return self.key.replace(".", "_")

    @property
    def variable(self) -> str:
        return f"YAAD_{self.field.upper()}"

    def read(self, value: object, origin: str) -> Any:
        """Check `value`, which may be the text of a number, a truth value or a list."""
        what = f"{self.key} in {origin}"
        if isinstance(self.default, bool):
            spelled = str(value).strip().lower()
            return _TRUTH[one_of(f"value of {what}:", spelled, _TRUTH)]
        if self.choices:
            return one_of(f"value of {what}:", str(value).strip().lower(), self.choices)
        if self.bounds:
            return self._number(value, what, *self.bounds)
        if isinstance(self.default, tuple):
            items = value.split(",") if isinstance(value, str) else value
            if isinstance(items, list | tuple) and all(isinstance(item, str) for item in items):
                return tuple(item.strip() for item in items if item.strip())
            raise InvalidInput(f"{what} is {value!r:.60}. Give a list of strings.")
        if not isinstance(value, str):
            raise InvalidInput(f"{what} is {value!r:.60}. Put it in quotes.")
        is_model = self.key in (f"llm.{name}" for name in ("model", *LLM_OPERATIONS))
        if is_model and not _MODEL_NAME.fullmatch(value):
            raise InvalidInput(
                f"{what} names no model. Give openai:MODEL, anthropic:MODEL, ollama:MODEL or none."
            )
        return value

    def _number(self, value: object, what: str, least: float, most: float) -> float:
        whole = isinstance(self.default, int)
        try:
            number = float(str(value))
        except ValueError:
            number = float("nan")
        if not least <= number <= most or (whole and not number.is_integer()):
            wanted = "a whole number" if whole else "a number"
            raise InvalidInput(f"{what} is {value!r:.60}. Give {wanted} from {least} to {most}.")
        return int(number) if whole else number


_TRUTH = {"true": True, "false": False, "1": True, "0": False, "yes": True, "no": False}

OPTIONS = {
    option.key: option
    for option in (
        Option(spec.name.replace("_", ".", 1), spec.default, **spec.metadata)
        for spec in fields(Settings)
    )
}


def project_template() -> str:
    """A project's settings file, with the defaults commented out."""
    lines = ["# yaad's settings for this project. Fit to commit."]
    for option in OPTIONS.values():
        section, _, name = option.key.partition(".")
        if option.project:
            if f"\n[{section}]" not in lines:
                lines.append(f"\n[{section}]")
            lines.append(f"# {name} = {json.dumps(option.default)}  # {option.help}")
    return "\n".join(lines) + "\n"
