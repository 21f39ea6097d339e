"""Spells the expressions and types of every grammar in one form, such as `Client.().pool.get`."""

import re
from collections.abc import Callable, Iterator

from yaad.code.nodes import Node
from yaad.model.outline import CALL, UNKNOWN

FOREIGN = ""  # a literal or a built-in type, whose methods are none of the project's
_MAX_STEPS = 12  # ends `x = x.next()` repeated, and bounds the recursion on deep trees
_PLAIN = re.compile(r"[A-Za-z_]\w*(?:\.\w+){1,6}")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NAMES = _words(
    "identifier type_identifier field_identifier namespace_identifier package_identifier "
    "property_identifier private_property_identifier shorthand_property_identifier_pattern "
    "shorthand_field_identifier this self super crate"
)
# The fields that hold what is left and right of the dot.
_MEMBERS = {
    "attribute": ("object", "attribute"),
    "member_expression": ("object", "property"),
    "nested_type_identifier": ("module", "name"),
    "selector_expression": ("operand", "field"),
    "qualified_type": ("package", "name"),
    "field_access": ("object", "field"),
    "qualified_identifier": ("scope", "name"),
    "scoped_identifier": ("path", "name"),
}
_MEMBERS_BY_POSITION = _words("field_expression scoped_type_identifier method_reference")
_CALLS = _words(
    "call call_expression new_expression object_creation_expression method_invocation "
    "composite_literal struct_expression"
)
# These stand for their first named child; the next for their last.
_AS_FIRST = _words(
    "await await_expression parenthesized_expression non_null_expression try_expression "
    "generic_function template_function template_method unary_expression pointer_expression "
    "type type_annotation type_descriptor struct_specifier expression_list"
)
_AS_LAST = _words("pointer_type reference_type reference_expression dynamic_type abstract_type")
_GENERICS = _words("generic_type template_type subscript")
_UNIONS = _words("union_type binary_operator")
# Generic types through which the methods of their first argument are reached.
_HOLDERS = _words(
    "Optional Final ClassVar Annotated Promise Box Rc Arc Result unique_ptr shared_ptr"
)
_LITERALS = _words(
    "string concatenated_string template_string string_literal interpreted_string_literal regex "
    "list dictionary set tuple list_comprehension dictionary_comprehension set_comprehension array "
    "predefined_type primitive_type array_type slice_type map_type"
)
_NOTHINGS = _words("None null undefined nullptr nil")
_NOT_BOUND = _words("attribute subscript member_expression scoped_identifier")


class Speller:
    """`local` gives what a variable holds at a position in the file, or None if it is no local."""

    def __init__(
        self, text: Callable[[Node], str], local: Callable[[str, int], str | None]
    ) -> None:
        self._text = text
        self._local = local

    def value(self, node: Node | None, depth: int = 0) -> str:
        if node is None or depth > _MAX_STEPS:
            return UNKNOWN
        kind = node.type
        if kind in _NAMES:
            name = self._text(node)
            held = self._local(name, node.start_byte)
            return (name or UNKNOWN) if held is None else held
        if fields := _MEMBERS.get(kind):
            if plain := self._plain(node):
                return plain
            left, right = node.child_by_field_name(fields[0]), node.child_by_field_name(fields[1])
            return self._member(left, right, depth)
        if kind in _CALLS:
            return instance(self.callee(node, depth + 1))
        if kind in _LITERALS:
            return FOREIGN
        if not (children := node.named_children):
            return UNKNOWN
        if kind in _MEMBERS_BY_POSITION:
            return self._member(children[0], children[-1], depth)
        if kind in _AS_FIRST or kind in _AS_LAST:
            return self.value(children[0 if kind in _AS_FIRST else -1], depth + 1)
        return UNKNOWN

    def callee(self, call: Node, depth: int = 0) -> str:
        if call.type == "method_invocation":
            # Java's methods and variables do not shadow one another.
            receiver, name = call.child_by_field_name("object"), call.child_by_field_name("name")
            return self._member(receiver, name, depth)
        if function := call.child_by_field_name("function"):
            return self.value(function, depth)
        return self.type(call.child_by_field_name("type") or call.named_child(0), depth)

    def type(self, node: Node | None, depth: int = 0) -> str:
        """The one type that an annotation or a list of bases names, less its arguments."""
        if node is None or depth > _MAX_STEPS:
            return UNKNOWN
        kind = node.type
        if kind in _NAMES:
            return self.value(node)
        children = node.named_children
        if kind == "string":  # Python's forward references
            name = self._text(node).strip("\"'")
            return name if name.replace(".", "").isidentifier() else UNKNOWN
        if kind in _UNIONS:
            children = [child for child in children if not self.is_nothing(child)]
            return self.type(children[0], depth + 1) if len(children) == 1 else UNKNOWN
        if kind == "qualified_identifier" and children and children[-1].type in _GENERICS:
            return self._held_type(children[-1], depth) or self.value(node, depth)
        if kind in _GENERICS and children:
            return self._held_type(node, depth) or self.type(children[0], depth + 1)
        if children and (kind in _AS_FIRST or kind in _AS_LAST):
            return self.type(children[0 if kind in _AS_FIRST else -1], depth + 1)
        return self.value(node, depth)

    def is_nothing(self, node: Node) -> bool:
        return node.named_child_count <= 1 and self._text(node) in _NOTHINGS

    def _plain(self, node: Node) -> str | None:
        """A quick way for what is only names and dots, as most expressions are."""
        if not _PLAIN.fullmatch(text := self._text(node)):
            return None
        head, _, rest = text.partition(".")
        held = self._local(head, node.start_byte)
        if held is None:
            return text
        return _step(held, rest) if "." not in rest else None

    def _held_type(self, generic: Node, depth: int) -> str | None:
        holder, *arguments = generic.named_children
        if not arguments or self._text(holder).rpartition(".")[2] not in _HOLDERS:
            return None
        if generic.type != "subscript":
            arguments = arguments[0].named_children
        return self.type(arguments[0], depth + 1) if arguments else None

    def _member(self, left: Node | None, right: Node | None, depth: int) -> str:
        spelt = self.value(left, depth + 1) if left else None
        while right and right.type not in _NAMES:
            # C++ nests `a::b::c` to the right, and wraps a name that has template arguments.
            if scope := right.child_by_field_name("scope"):
                spelt = _step(spelt, self._text(declared_name(scope)[0]))
            right = right.child_by_field_name("name")
        if left and left.type == "template_type":
            spelt = self.type(left, depth + 1)
        return _step(spelt, self._text(right)) if right else UNKNOWN


def instance(callee: str) -> str:
    """What comes of calling `callee`, which is also how a value of that type is spelt."""
    return UNKNOWN if callee.startswith(UNKNOWN) else _step(callee, CALL)


def _step(expression: str | None, step: str) -> str:
    if expression is None:
        return step
    if expression == FOREIGN:
        return FOREIGN
    if expression[0] == UNKNOWN or expression.count(".") >= _MAX_STEPS:
        return f"{UNKNOWN}.{step}"
    return f"{expression}.{step}"


def declared_name(node: Node) -> tuple[Node, Node | None]:
    """The name in a C or C++ declarator such as `*Pool<T>::take()`, and the type that owns it."""
    owner = None
    while node.named_child_count:
        if node.type.endswith("_declarator"):
            node = node.child_by_field_name("declarator") or node.named_children[-1]
        elif node.type.startswith(("qualified_identifier", "template_")):
            scope = node.child_by_field_name("scope")
            # The grammar reads `EXPORT Page load()` as `Page::load`, with its `::` missing.
            if scope and not any(child.is_missing for child in node.children):
                owner = scope.child_by_field_name("name") or scope
            node = node.child_by_field_name("name") or node.named_children[-1]
        else:
            break
    return node, owner


def bound_names(pattern: Node) -> Iterator[Node]:
    """The variables that a pattern such as `(a, {b = c}, *d)` binds."""
    pending = [pattern]
    while pending:
        node = pending.pop()
        if node.type in _NAMES:
            yield node
        elif node.type not in _NOT_BOUND:
            unbound = [node.child_by_field_name(field) for field in ("right", "type", "key")]
            pending += [child for child in node.named_children if child not in unbound]
