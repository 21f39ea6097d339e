"""Routes made from the signatures of the facade's methods, so that REST keeps up with the library."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, Generic, TypeVar, get_args, get_origin

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel, ConfigDict, create_model

from yaad.engine import StrPath, Yaad
from yaad.model.etags import Seen
from yaad.model.limits import RESULTS
from yaad.web.dependencies import Served

T = TypeVar("T")

_LONGEST_PAGE = 1000
# What stands in a request for a type that only Python has.
_AS_SENT: dict[object, Any] = {
    StrPath: str,
    Sequence[StrPath]: list[str],
    Sequence[StrPath] | None: list[str] | None,
    Sequence[str]: list[str],
    Mapping[str, Any] | None: dict[str, Any] | None,
}


class Page(BaseModel, Generic[T]):
    """`next_offset` is null on the last page."""

    items: list[T]
    next_offset: int | None


@dataclass
class _Window:
    limit: Annotated[int, Query(ge=1, le=_LONGEST_PAGE)] = 50
    offset: Annotated[int, Query(ge=0, lt=RESULTS - _LONGEST_PAGE)] = 0

    @property
    def needed(self) -> int:
        """How many to fetch, to fill the page and to know whether another follows."""
        return self.offset + self.limit + 1

    def of(self, items: Sequence[T]) -> Page[T]:
        end = self.offset + self.limit
        following = end if len(items) > end else None
        return Page(items=list(items[self.offset : end]), next_offset=following)


Window = Annotated[_Window, Depends()]


class Router(APIRouter):
    def expose(
        self, route: str, method: Callable[..., Any], body: str = "", about: str = ""
    ) -> None:
        """Serve `method` at a route such as `GET /memories/{id}`. A list comes a page at a time.

        The names in the path are its first arguments. The others are in the query; or, given the
        name of its schema, in a JSON `body`. The library checks their values.
        """
        verb, path = route.split()
        in_path = re.findall(r"\{(\w+)", path)
        others = dict(list(signature(method).parameters.items())[1 + len(in_path) :])
        spread = next((p.name for p in others.values() if p.kind is p.VAR_POSITIONAL), "")
        result = signature(method).return_annotation
        taken = [_named("memory", Served), *(_named(name, str) for name in in_path)]
        is_limited = False
        if get_origin(result) is list:
            result, is_limited = Page.__class_getitem__(get_args(result)), "limit" in others
            others.pop("limit", None)
            taken.append(_named("window", Window))
        if body:
            fields: dict[str, Any] = {name: _field(each) for name, each in others.items()}
            model = create_model(body, __config__=ConfigDict(extra="forbid"), **fields)
            taken.append(_named("body", model))
        else:
            taken += map(_in_query, others.values())

        def endpoint(memory: Yaad, window: Window | None = None, **given: Any) -> Any:
            first = [*map(given.pop, in_path), *given.pop(spread, ())]
            # A null is left out, so that the library's default applies.
            given |= {name: value for name, value in given.pop("body", ()) if value is not None}
            if window and is_limited:
                given["limit"] = window.needed
            found = getattr(memory, method.__name__)(*first, **given)
            return window.of(found) if window else found

        endpoint.__signature__ = Signature(taken, return_annotation=result)  # type: ignore[attr-defined]
        endpoint.__doc__ = about or method.__doc__
        self.add_api_route(path, endpoint, methods=[verb], name=method.__name__)


def _named(name: str, annotation: object, default: object = Parameter.empty) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def _in_query(each: Parameter) -> Parameter:
    if each.kind is each.VAR_POSITIONAL:
        return _named(each.name, Annotated[list[str], Query()], ())
    sent = list[str] | None if each.annotation == Seen else each.annotation
    sent = _AS_SENT.get(sent, sent)
    return _named(each.name, Annotated[sent, Query()], each.default)


def _field(each: Parameter) -> tuple[object, object]:
    sent = _AS_SENT.get(each.annotation, each.annotation)
    return (sent, ...) if each.default is each.empty else (sent | None, None)
