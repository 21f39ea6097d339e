"""The languages that yaad parses. Each is a row here, a file in queries/languages/ and a fixture.

Only these are ever parsed: some other grammars in the pack hang on ordinary input.
"""

from functools import lru_cache
from posixpath import splitext

from yaad.model.frozen import Frozen


class Language(Frozen):
    """`name` is also the grammar's; `family` names the resolver of its imports, if it has one.

    A definition extends over the `wrappers` that enclose it and the `prefixes` before it. A format
    that `embeds` scripts has no grammar of its own, and names the language that they are usually in.
    """

    name: str
    extensions: tuple[str, ...]
    queries: tuple[str, ...]
    family: str = ""
    wrappers: tuple[str, ...] = ()
    prefixes: tuple[str, ...] = ()
    embeds: str = ""

    @property
    def shares_names(self) -> bool:
        """Whether a file may use another's names without saying which file that is."""
        return self.family not in ("", "python", "ecmascript", "rust", "c")


def _ecmascript(name: str, extensions: tuple[str, ...], *queries: str) -> Language:
    wrappers = ("export_statement", "lexical_declaration", "variable_declaration")
    return Language(
        name, extensions, (*queries, "ecmascript"), "ecmascript", wrappers, ("decorator",)
    )


_GO_DECLARATIONS = ("type_declaration", "const_declaration", "var_declaration")
_CPP_EXTENSIONS = (".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx")

LANGUAGES = {
    language.name: language
    for language in (
        Language("python", (".py", ".pyi"), ("python",), "python", ("decorated_definition",)),
        _ecmascript("javascript", (".js", ".jsx", ".mjs", ".cjs"), "javascript", "jsx"),
        _ecmascript("typescript", (".ts", ".mts", ".cts"), "typescript"),
        _ecmascript("tsx", (".tsx",), "typescript", "jsx"),
        Language("go", (".go",), ("go",), "go", _GO_DECLARATIONS),
        Language("rust", (".rs",), ("rust",), "rust", prefixes=("attribute_item",)),
        Language("java", (".java",), ("java",), "java"),
        Language("c", (".c",), ("c",), "c"),
        # A .h file may be either language, and C++'s grammar reads nearly all of C.
        Language("cpp", _CPP_EXTENSIONS, ("cpp", "c"), "c", ("template_declaration",)),
        Language("csharp", (".cs",), ("csharp",), "csharp"),
        Language("kotlin", (".kt", ".kts"), ("kotlin",), "kotlin"),
        Language("ruby", (".rb", ".rake"), ("ruby",), "ruby"),
        Language("php", (".php",), ("php",), "php"),
        Language("swift", (".swift",), ("swift",), "swift"),
        Language("scala", (".scala", ".sc"), ("scala",), "scala"),
        Language("bash", (".sh", ".bash"), ("bash",), wrappers=("declaration_command",)),
        Language("lua", (".lua",), ("lua",), wrappers=("variable_declaration",)),
        Language("sql", (".sql",), ("sql",)),
        Language("vue", (".vue",), (), "ecmascript", embeds="typescript"),
        Language("svelte", (".svelte",), (), "ecmascript", embeds="typescript"),
        Language("notebook", (".ipynb",), (), "python", embeds="python"),
    )
}
_BY_EXTENSION = {each: language for language in LANGUAGES.values() for each in language.extensions}


@lru_cache(maxsize=1 << 14)
def language_of(path: str) -> Language | None:
    return _BY_EXTENSION.get(splitext(path)[1].lower())


def family_of(path: str) -> str:
    """Whose rules resolve its imports; empty if yaad resolves none."""
    language = language_of(path)
    return language.family if language else ""
