"""The languages that yaad parses. Each is a row here, a file in queries/languages/ and a fixture.

Only these are ever parsed: some other grammars in the pack hang on ordinary input.
"""

from dataclasses import dataclass
from posixpath import splitext


@dataclass(frozen=True)
class Language:
    """`name` is also the grammar's; `family` names the resolver of its imports, if it has one.

    A definition extends over the `wrappers` that enclose it and the `prefixes` before it.
    """

    name: str
    extensions: tuple[str, ...]
    queries: tuple[str, ...]
    family: str = ""
    wrappers: tuple[str, ...] = ()
    prefixes: tuple[str, ...] = ()


def _ecmascript(name: str, extensions: tuple[str, ...], query: str) -> Language:
    wrappers = ("export_statement", "lexical_declaration", "variable_declaration")
    return Language(name, extensions, (query, "ecmascript"), "ecmascript", wrappers, ("decorator",))


LANGUAGES = {
    language.name: language
    for language in (
        Language("python", (".py", ".pyi"), ("python",), "python", ("decorated_definition",)),
        _ecmascript("javascript", (".js", ".jsx", ".mjs", ".cjs"), "javascript"),
        _ecmascript("typescript", (".ts", ".mts", ".cts"), "typescript"),
        _ecmascript("tsx", (".tsx",), "typescript"),
        Language("go", (".go",), ("go",), "go", ("type_declaration",)),
    )
}
_BY_EXTENSION = {each: language for language in LANGUAGES.values() for each in language.extensions}


def language_of(path: str) -> Language | None:
    return _BY_EXTENSION.get(splitext(path)[1].lower())
