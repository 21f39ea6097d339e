"""Makes a tool's description, schema and checks from plain functions.

Such a function takes the memory and the model's arguments, and returns text. Its docstring and
its annotations are what the model reads. A host repeats every tool in every request, so a `brief`
definition leaves out the keyword-only arguments, which are accepted all the same.
"""

import inspect
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, Literal, TypeVar, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from yaad.engine import Yaad
from yaad.model.errors import InvalidInput, one_of
from yaad.model.kinds import KINDS
from yaad.model.lazy import cached_property

F = TypeVar("F", bound=Callable[..., str])
Effect = Literal["reads", "adds", "changes"]


def described(text: str) -> Any:
    return Field(description=text)


def among(choices: tuple[str, ...]) -> Any:
    return Field(json_schema_extra={"enum": list(choices)})


# Arguments that several tools take. The facade checks the values.
Kind = Annotated[str | None, among(KINDS)]
About = Annotated[list[str] | None, described("path or path::Class.method")]
Names = list[str] | None


class Tool:
    """One function."""

    def __init__(self, function: Callable[..., str], effect: Effect) -> None:
        self.effect = effect
        self._function = function
        self.name = function.__name__.removesuffix("_")
        self.summary = self.description = " ".join((function.__doc__ or "").split())
        self._parameters = list(inspect.signature(function).parameters.values())[1:]

    @classmethod
    def that(cls, effect: Effect) -> Callable[[Callable[..., str]], "Tool"]:
        return partial(cls, effect=effect)

    @property
    def usage(self) -> str:
        names = (p.name if p.default is p.empty else f"{p.name}?" for p in self._parameters)
        return f"{self.name}({', '.join(names)})"

    @property
    def manual(self) -> str:
        return f"{self.usage} {self.summary}".strip()

    @cached_property
    def _model(self) -> type[BaseModel]:
        fields: dict[str, Any] = {
            p.name: (p.annotation, ... if p.default is p.empty else p.default)
            for p in self._parameters
        }
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
        return create_model(self.name, __config__=config, **fields)

    def schema(self, *, brief: bool = False) -> dict[str, Any]:
        full = self._model.model_json_schema()
        listed = (p.name for p in self._parameters if not (brief and p.kind is p.KEYWORD_ONLY))
        properties = {
            name: _compact(full["properties"][name], full.get("$defs", {})) for name in listed
        }
        required = {"required": full["required"]} if "required" in full else {}
        return {"type": "object", "properties": properties, **required}

    def call(self, memory: Yaad, given: dict[str, Any]) -> str:
        for name, field in self._model.model_fields.items():
            annotation = field.annotation
            options = [annotation, *getattr(annotation, "__args__", ())]
            if isinstance(given.get(name), str | dict) and list in map(get_origin, options):
                given[name] = _as_list(given[name])
        try:
            arguments = self._model.model_validate(given)
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            raise InvalidInput(f"{'; '.join(faults)}. Call {self.usage}.") from None
        return self._function(memory, **dict(arguments))


class Menu:
    """A tool of several functions, which the model picks among with `action`."""

    def __init__(self, name: str, summary: str, effect: Effect) -> None:
        self.name = name
        self.effect = effect
        self.summary = summary
        self._actions: dict[str, Tool] = {}

    def action(self, function: F) -> F:
        """Add an action. Arguments of one name share one schema: that of the first."""
        action = Tool(function, self.effect)
        self._actions[action.name] = action
        return function

    @property
    def description(self) -> str:
        return "\n".join([f"{self.summary} Actions:", *(a.manual for a in self._actions.values())])

    @property
    def manual(self) -> str:
        return f"{self.name}(action, ...) {self.description}".replace("\n", "\n  ")

    def schema(self, *, brief: bool = False) -> dict[str, Any]:
        # Flat, because several models' APIs refuse a oneOf at the top.
        properties = {"action": {"type": "string", "enum": list(self._actions)}}
        for action in self._actions.values():
            for name, each in action.schema(brief=brief)["properties"].items():
                properties.setdefault(name, {k: v for k, v in each.items() if k != "default"})
        return {"type": "object", "properties": properties, "required": ["action"]}

    def call(self, memory: Yaad, given: dict[str, Any]) -> str:
        action = self._actions[one_of("action", given.pop("action", None), self._actions)]
        return action.call(memory, given)


def read_arguments(arguments: object) -> dict[str, Any]:
    """Models send null for what they mean to leave out."""
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments or "{}")
        except (ValueError, RecursionError) as error:
            raise InvalidInput(f"The arguments are not JSON ({error}). Give an object.") from None
    if not isinstance(arguments, Mapping | None):
        raise InvalidInput(f"The arguments are a {type(arguments).__name__}. Give an object.")
    return {name: value for name, value in (arguments or {}).items() if value is not None}


def _as_list(given: object) -> object:
    """Some hosts send a list as a string of JSON, and some models send one item for a list."""
    with suppress(ValueError, RecursionError):
        if isinstance(given, str) and isinstance(listed := json.loads(given), list):
            return listed
    return [given]


def _compact(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """In one piece, without what costs tokens and says nothing: titles, null and empty defaults."""
    named = definitions.get(schema.get("$ref", "").rpartition("/")[2], {})
    whole = {**named, **schema.get("anyOf", [{}])[0], **schema}
    if "items" in whole:
        whole["items"] = _compact(whole["items"], definitions)
    for name, each in whole.get("properties", {}).items():
        whole["properties"][name] = _compact(each, definitions)
    idle = ("title", "anyOf", "$ref", "additionalProperties")
    return {k: v for k, v in whole.items() if k not in idle and (k != "default" or v)}
