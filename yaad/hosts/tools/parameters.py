"""Arguments that several tools take. The facade checks the values."""

from typing import Annotated, Any

from pydantic import Field

from yaad.model.kinds import KINDS


def described(text: str) -> Any:
    return Field(description=text)


def among(choices: tuple[str, ...]) -> Any:
    return Field(json_schema_extra={"enum": list(choices)})


Kind = Annotated[str | None, among(KINDS)]
About = Annotated[list[str] | None, described("path, path::Class.method, folder or glob")]
Names = list[str] | None
