"""Which brackets, commas and semicolons are only style."""

from itertools import product

from yaad.code.languages import Language
from yaad.code.nodes import Node

# Formatters move brackets in these, and their grammars know precedence, so the tree can stand for
# the brackets. Elsewhere they count: Lua's `(f())` and C++'s `decltype((x))` are not style.
_GROUPING_IS_STYLE = frozenset({"python", "javascript", "typescript", "tsx", "go"})
_GROUPS = frozenset({"parenthesized_expression", "parenthesized_type"})
_CASTS = ("as_expression", "satisfies_expression")
_OPERATIONS = ("binary_expression", "unary_expression", "new_expression")
# Outer and inner operations that a grammar nests as the language does not.
_MISREAD = frozenset(
    {("&", "^"), ("await", "**"), ("conditional_expression", "named_expression")}
    | {("<", "<"), ("in", "<"), ("instanceof", "<")}
    | set(product(("await_expression", "**"), _CASTS))
    | {("and", "and"), ("or", "or")}  # `a and b and c` is one operation
)
_CHAINS = frozenset({"member_expression", "subscript_expression", "call_expression"})
_OPTIONALLY_BRACKETED = frozenset(
    {"tuple", "tuple_pattern", "with_clause", "import_from_statement"}
)

# Rust's turns a value into a statement.
_SEMICOLON_HAS_MEANING = frozenset({"rust"})
_SEMICOLON_MARKS_A_PLACE = frozenset(
    {"for_statement", "for_clause", "c_style_for_statement", "block_parameters"}
)
_BASH_FOR_IN = ("bash", "for_statement")
_BLOCKS = frozenset(
    {"program", "chunk", "statement_block", "class_body", "block", "statement_list"}
)
_MEMBER_LISTS = frozenset({"object_type", "interface_body"})

_CLOSERS = frozenset({")", "]", "}", ">"})
_COMMA_MAKES_A_TUPLE = frozenset(
    {"subscript", "type_parameter", "tuple_pattern", "pattern_list", "tuple_type"}
    | {"token_tree", "destructured_parameter"}
)


def unwrapped(language: Language, node: Node, children: list[Node]) -> Node | None:
    """The one thing in `node`, if the rest is punctuation that could be left out."""
    if language.name not in _GROUPING_IS_STYLE:
        return None
    named = [child for child in children if child.is_named]
    if len(named) != 1:
        return None
    inner = named[0]
    if node.type in _GROUPS:
        return None if _brackets_matter(node, inner) else inner
    if node.type == "tuple_pattern" and all(child.type != "," for child in children):
        return inner
    if node.type in ("union_type", "intersection_type") and len(children) == 2:  # a leading `|`
        return inner
    if node.type == "formal_parameters" and node.parent and node.parent.type == "arrow_function":
        if inner.type == "required_parameter" and inner.child_count == 1:
            inner = inner.children[0]
        return inner if inner.type == "identifier" else None  # `(x) => x` is `x => x`
    return None


def needed(language: Language, node: Node, children: list[Node]) -> list[Node]:
    """The children that could not be left out."""
    kind = node.type
    optional = set()
    if language.name == "python" and kind in _OPTIONALLY_BRACKETED:
        optional |= {"(", ")"}
    if kind in _MEMBER_LISTS:
        optional.add(",")
    marks_a_place = kind in _SEMICOLON_MARKS_A_PLACE and (language.name, kind) != _BASH_FOR_IN
    if language.name not in _SEMICOLON_HAS_MEANING and not marks_a_place:
        optional |= {";", "empty_statement"} if kind in _BLOCKS else {";"}
    kept = [child for child in children if child.type not in optional]
    if kind in ("class_definition", "new_expression") and language.name in _GROUPING_IS_STYLE:
        kept = [child for child in kept if not _is_empty_arguments(child)]
    return _without_trailing_comma(kind, kept)


def _brackets_matter(group: Node, inner: Node) -> bool:
    """Whether the tree would look the same without them, though the code would not be the same."""
    outer = group.parent
    while outer and outer.type in _GROUPS:
        outer = outer.parent
    if outer is None or inner.type in _GROUPS:
        return False
    if (_operator(outer), _operator(inner)) in _MISREAD or inner.type == "constructor_type":
        return True
    if outer.type in (*_CASTS, "non_null_expression"):  # the grammar binds these too loosely
        return inner.type in _OPERATIONS or _is_optional_chain(inner)
    if outer.type in _CHAINS:  # `(a?.b).c` throws where `a?.b.c` does not
        return outer.start_byte == group.start_byte and _is_optional_chain(inner)
    return False


def _operator(node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return (operator or node).type


def _is_optional_chain(node: Node) -> bool:
    while node.type in _CHAINS:
        if any(child.type in ("optional_chain", "?.") for child in node.children):
            return True
        node = node.children[0]
    return False


def _is_empty_arguments(node: Node) -> bool:
    return node.type in ("argument_list", "arguments") and node.named_child_count == 0


def _without_trailing_comma(kind: str, children: list[Node]) -> list[Node]:
    last = len(children) - 1 - (bool(children) and children[-1].type in _CLOSERS)
    if last < 1 or children[last].type != ",":
        return children
    is_a_hole = children[last - 1].type in (",", "[")
    is_alone = sum(child.type == "," for child in children) == 1
    if is_a_hole or (is_alone and kind in _COMMA_MAKES_A_TUPLE):
        return children
    return children[:last] + children[last + 1 :]
