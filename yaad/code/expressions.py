"""Spells the expressions and types of every grammar in one form, such as `Client.().pool.get`."""

import re
from collections.abc import Callable, Iterator

from yaad.code.nodes import Node
from yaad.model.outline import CALL, ROOT, UNKNOWN

FOREIGN = ""  # a literal or a built-in type, whose methods are none of the project's
_MAX_STEPS = 12  # ends `x = x.next()` repeated, and bounds the recursion on deep trees
_PLAIN = re.compile(r"[A-Za-z_]\w*(?:\.\w+){1,6}")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NAMES = _words(
    "identifier type_identifier field_identifier namespace_identifier package_identifier "
    "property_identifier private_property_identifier shorthand_property_identifier_pattern "
    "shorthand_field_identifier shorthand_property_identifier simple_identifier constant name "
    "variable_name instance_variable class_variable implicit_parameter interpolated_identifier "
    "this self super base crate this_expression self_expression super_expression relative_scope"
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
    "scope_resolution": ("scope", "name"),
}
_MEMBERS_BY_POSITION = _words(
    "field_expression scoped_type_identifier method_reference navigation_expression "
    "member_access_expression nullsafe_member_access_expression scoped_property_access_expression "
    "class_constant_access_expression"
)
# Nothing but names, perhaps with type arguments among them.
_PATHS = _words(
    "qualified_name namespace_name user_type stable_type_identifier stable_identifier "
    "callable_reference"
)
# Calls that have a field for the receiver and one for the method.
_MESSAGES = {
    "method_invocation": ("object", "name"),
    "member_call_expression": ("object", "name"),
    "nullsafe_member_call_expression": ("object", "name"),
    "scoped_call_expression": ("scope", "name"),
    "infix_expression": ("left", "operator"),
    "call": ("receiver", "method"),
}
_CALLS = _MESSAGES.keys() | _words(
    "call_expression new_expression object_creation_expression composite_literal struct_expression "
    "invocation_expression function_call_expression constructor_expression instance_expression"
)
# These yield one of their operands, and the first whose value is known stands for them.
_CHOICES = _words(
    "conditional_expression ternary_expression boolean_operator elvis_expression "
    "nil_coalescing_expression"
)
_CASTS = _words("cast_expression as_expression")
# These stand for their first named child; the next for their last.
_AS_FIRST = _words(
    "await await_expression parenthesized_expression non_null_expression try_expression "
    "generic_function template_function template_method unary_expression pointer_expression "
    "type type_annotation type_descriptor struct_specifier expression_list generic_name named_type "
    "nullable_type optional_type postfix_expression postfix_unary_expression existential_type "
    "opaque_type parenthesized_statements"
)
_AS_LAST = _words(
    "pointer_type reference_type reference_expression dynamic_type abstract_type "
    "conditional_access_expression"
)
_GENERICS = _words("generic_type template_type subscript generic_name")
_UNIONS = _words("union_type binary_operator")
# Generic types through which the methods of their first argument are reached.
_HOLDERS = _words(
    "Optional Final ClassVar Annotated Promise Box Rc Arc Result unique_ptr shared_ptr"
)
_CSHARP_HOLDERS = _words("Task ValueTask Nullable")
_LITERALS = _words(
    "string concatenated_string template_string string_literal interpreted_string_literal regex "
    "list dictionary set tuple list_comprehension dictionary_comprehension set_comprehension array "
    "predefined_type primitive_type array_type slice_type map_type hash encapsed_string "
    "line_string_literal array_literal dictionary_literal dictionary_type"
)
_NOTHINGS = _words("None null undefined nullptr nil")
_NOT_BOUND = _words("attribute subscript member_expression scoped_identifier user_type call")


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
        if kind in NAMES:
            name = self._text(node)
            held = self._local(name, node.start_byte)
            return _free(name) if held is None else held
        if fields := _MEMBERS.get(kind):
            if plain := self._plain(node):
                return plain
            left, right = node.child_by_field_name(fields[0]), node.child_by_field_name(fields[1])
            return self._member(left, right, depth)
        if kind in _CALLS:
            return instance(self.callee(node, depth + 1))
        if kind in _LITERALS:
            return FOREIGN
        if kind == "simple_symbol":
            return _step("self", self._text(node)[1:])
        if not (children := node.named_children):
            return UNKNOWN
        if kind in _MEMBERS_BY_POSITION:
            return self._member(node.child(0), children[-1], depth)
        if kind in _CHOICES:
            choices = list(children)
            if len(children) > 2:
                tested = node.child_by_field_name("condition") or children[1]
                choices = [each for each in children if each != tested]
            options = (self.value(each, depth + _MAX_STEPS // 3) for each in choices)
            return next((each for each in options if each[:1] not in (FOREIGN, UNKNOWN)), UNKNOWN)
        if kind in _PATHS:
            return self._path(node)
        if kind == "array_creation_expression":
            return self._callable(children, depth)
        if kind in _CASTS and len(children) > 1:
            return instance(self.type(node.child_by_field_name("type") or children[-1], depth + 1))
        if kind == "member_binding_expression":  # what follows C#'s `?`
            return self._member(_condition(node), children[-1], depth)
        if kind == "prefix_expression":  # Swift's `!a.b()` is read as `(!a).b()`
            operand = children[-1]
            is_implicit = self._text(node).startswith(".")
            return (
                self._member(node, operand, _MAX_STEPS)
                if is_implicit
                else self.value(operand, depth + 1)
            )
        if kind in _AS_FIRST or kind in _AS_LAST:
            return self.value(_inner(kind, children), depth + 1)
        return UNKNOWN

    def callee(self, call: Node, depth: int = 0) -> str:
        if function := call.child_by_field_name("function"):
            return self.value(function, depth)
        if fields := _MESSAGES.get(call.type):
            # Where a method is named apart from its receiver, no variable shadows it.
            receiver, name = map(call.child_by_field_name, fields)
            if call.type == "call" and name and self._text(name) in ("new", "class"):  # Ruby's
                return self.value(receiver, depth + 1) if receiver else "self"
            return self._member(receiver, name, depth)
        first = call.child_by_field_name("type") or _first(call)
        if first and first.type == "call_expression" and depth < _MAX_STEPS:
            return self.callee(first, depth + 1)  # `f(a) { b }` is one call
        return self.type(first, depth)

    def type(self, node: Node | None, depth: int = 0) -> str:
        """The one type that an annotation or a list of bases names, less its arguments."""
        if node is None or depth > _MAX_STEPS:
            return UNKNOWN
        kind = node.type
        if kind in NAMES:
            return self.value(node)
        children = node.named_children
        if kind == "string":  # Python's forward references
            name = self._text(node).strip("\"'")
            return name if name.replace(".", "").isidentifier() else UNKNOWN
        if kind in _UNIONS:  # a call may go to any member, and surely may to the first class
            members = (
                self.type(child, depth + 1) for child in children if not self.is_nothing(child)
            )
            return next(
                (each for each in members if not each.islower() and each != FOREIGN), UNKNOWN
            )
        if kind == "qualified_identifier" and children and children[-1].type in _GENERICS:
            return self._held_type(children[-1], depth) or self.value(node, depth)
        if kind in _GENERICS and children:
            return self._held_type(node, depth) or self.type(children[0], depth + 1)
        if children and (kind in _AS_FIRST or kind in _AS_LAST):
            return self.type(_inner(kind, children), depth + 1)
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

    def _callable(self, items: list[Node], depth: int) -> str:
        """PHP's `[$this, 'send']`. Any other array is foreign."""
        name = self._text(items[-1]).strip("'\"") if len(items) == 2 else ""
        if not name.isidentifier():
            return FOREIGN
        return _step(self.value(_first(items[0]), depth + 1).removesuffix(".class"), name)

    def _path(self, node: Node) -> str:
        spelt = ROOT if self._text(node).startswith(ROOT) else None
        pending = [node]
        while pending:
            part = pending.pop()
            if part.type in NAMES:
                spelt = self.value(part) if spelt is None else _step(spelt, self._text(part))
            elif part.type in _PATHS or part.type == "generic_name":
                pending += reversed(part.named_children)
        return UNKNOWN if spelt is None else spelt

    def _held_type(self, generic: Node, depth: int) -> str | None:
        holder, *arguments = generic.named_children
        holders = _CSHARP_HOLDERS if generic.type == "generic_name" else _HOLDERS
        if not arguments or self._text(holder).rpartition(".")[2] not in holders:
            return None
        if generic.type != "subscript":
            arguments = arguments[0].named_children
        return self.type(arguments[0], depth + 1) if arguments else None

    def _member(self, left: Node | None, right: Node | None, depth: int) -> str:
        spelt = self.value(left, depth + 1) if left else None
        while right and right.type not in NAMES:
            # C++ nests `a::b::c` to the right, and wraps a name that has template arguments.
            if scope := right.child_by_field_name("scope"):
                spelt = _step(spelt, self._text(declared_name(scope)[0]))
            wraps = right.type in ("generic_name", "navigation_suffix")
            right = _first(right) if wraps else right.child_by_field_name("name")
        if left and left.type == "template_type":
            spelt = self.type(left, depth + 1)
        if right is None:
            return UNKNOWN
        name = self._text(right)
        return _step(spelt, name.removeprefix("$") if right.type == "variable_name" else name)


def instance(callee: str) -> str:
    """What comes of calling `callee`, which is also how a value of that type is spelt."""
    return UNKNOWN if callee.startswith(UNKNOWN) else _step(callee, CALL)


def _free(name: str) -> str:
    """A name that is no local variable. Ruby's `@pool` is a field."""
    return f"self.{name}" if name.startswith("@") else name or UNKNOWN


def _first(node: Node) -> Node | None:
    return node.named_child(0) if node.named_child_count else None


def _inner(kind: str, children: list[Node]) -> Node:
    is_last = kind in _AS_LAST or children[0].type == "try_operator"
    return children[-1 if is_last else 0]


def _condition(binding: Node) -> Node:
    node = binding
    for _ in range(_MAX_STEPS):
        node = node.parent or node
        condition = node.child_by_field_name("condition")
        if condition and condition.end_byte <= binding.start_byte:
            return condition
    return binding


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
        if node.type in NAMES:
            yield node
        elif node.type not in _NOT_BOUND:
            unbound = [node.child_by_field_name(field) for field in ("right", "type", "key")]
            pending += [child for child in node.named_children if child not in unbound]
