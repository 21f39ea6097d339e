"""Follows an expression through scopes, imports and base classes to the definition that it means."""

from collections.abc import Iterator

from yaad.code.resolve.modules import Modules, Table
from yaad.code.resolve.project import remembered
from yaad.code.resolve.resolver import OUTSIDE, Keyword, Resolver, Target
from yaad.model.outline import (
    CALL,
    FUNCTION_KINDS,
    TYPE_KINDS,
    UNKNOWN,
    parent_name,
    short_name,
)


class Names:
    """An answer is None when nothing is known, and `OUTSIDE` when it is not of the project."""

    def __init__(self, resolver: Resolver) -> None:
        self.project = resolver.project
        self.modules = Modules(resolver, self.member)
        self.table = self.modules.table
        self._resolver = resolver

    def evaluate(self, path: str, scope: str, expression: str) -> Target | None:
        if not expression:
            return OUTSIDE
        head, *steps = expression.split(".")
        if head == UNKNOWN:
            return None
        if keyword := self._resolver.keywords.get(head):
            if not (owner := self._owner(path, scope)):
                return None
            if keyword is Keyword.BASE:
                return self._inherited(path, owner, steps)
            return self.follow(path, owner._replace(is_instance=keyword is Keyword.INSTANCE), steps)
        return self.follow(path, self._lookup(path, scope, head), steps)

    def follow(self, path: str, target: Target | None, steps: list[str]) -> Target | None:
        """Take `steps` from `target`, as code in the file `path` does."""
        for step in steps:
            if target is None or target is OUTSIDE:
                break
            if step == CALL:
                target = self._result(target)
            else:
                found = self.member(target, step)
                target = found if found is not OUTSIDE else self._extension(path, target, step)
        return target

    @remembered
    def member(self, target: Target, name: str) -> Target | None:
        if not target.name:
            return self.modules.find(target.path, name)
        table = self.table(target.path)
        kind = table.kinds.get(target.name)
        if kind == "constant" or kind in FUNCTION_KINDS:
            if table.kinds.get(qualified := f"{target.name}.{name}") == "method":
                return Target(target.path, qualified)  # of an object literal or a prototype
            value = self._value(target)  # a method that is not called is a property
            return self.follow(target.path, value, [name])
        if kind == "module":
            return self.modules.declared(target.path, table, f"{target.name}.{name}") or OUTSIDE
        return self._first_member(self.lineage(target._replace(is_instance=False)) or (), name)

    @remembered
    def lineage(self, type_: Target) -> tuple[Target, ...]:
        """The type and its ancestors. A shared base comes after all its heirs, as in Python."""
        line = [type_]
        for base in self.bases(type_):
            line += self.lineage(base) or ()
        return tuple(reversed(dict.fromkeys(reversed(line))))

    def bases(self, type_: Target) -> Iterator[Target]:
        for expression in self.table(type_.path).outline.bases.get(type_.name, ()):
            base = self.called(self.evaluate(type_.path, parent_name(type_.name), expression))
            if base and self.kind(base) == "constant":
                base = self.called(self._value(base)) or base
            if base and base != type_:
                yield base

    def called(self, target: Target | None) -> Target | None:
        """The definition, if any, that calling or extending `target` uses."""
        if target and not target.name and target is not OUTSIDE and self._resolver.main_export:
            target = self.member(target, self._resolver.main_export)
        return target if target and not target.is_instance and self.kind(target) else None

    def kind(self, target: Target) -> str | None:
        return self.table(target.path).kinds.get(target.name)

    def _lookup(self, path: str, scope: str, name: str) -> Target | None:
        """A bare name, from the innermost scope outwards."""
        table = self.table(path)
        # Only the statements of a class's own body see its members, unless the language says more.
        in_body = table.kinds.get(scope) not in FUNCTION_KINDS
        while scope:
            kind = table.kinds.get(scope)
            found = None
            if kind and kind not in TYPE_KINDS:
                if table.kinds.get(qualified := f"{scope}.{name}") != "method":
                    found = self.modules.declared(path, table, qualified)
            elif self._resolver.members_are_in_scope and name != short_name(scope):
                found = self.follow(path, self._type(path, scope), [name])
                if found is None:
                    return None
            elif in_body and table.kinds.get(qualified := f"{scope}.{name}") in TYPE_KINDS:
                found = Target(path, qualified)
            if found and (found is not OUTSIDE or f"{scope}.{name}" in table.imports):
                return found
            scope = parent_name(scope)
        return self.member(Target(path), name)

    def _first_member(self, types: tuple[Target, ...], name: str) -> Target | None:
        for type_ in types:
            qualified = f"{type_.name}.{name}"
            table = self.table(type_.path)
            if qualified in table.kinds:
                return Target(type_.path, qualified)
            if qualified in table.outline.values:
                return self._value(Target(type_.path, qualified))
            for path, other in self._companions(type_.path) or ():
                if qualified in other.kinds and type_.name not in other.kinds:
                    return Target(path, qualified)
        return OUTSIDE

    @remembered
    def _companions(self, path: str) -> list[tuple[str, Table]]:
        return [(other, self.table(other)) for other in self._resolver.companions(path)]

    def _extension(self, path: str, type_: Target, name: str) -> Target:
        """A method that the file `path` adds to a type defined elsewhere."""
        if type_.name and type_.path != path:
            kinds = self.table(path).kinds
            if (qualified := f"{type_.name}.{name}") in kinds and type_.name not in kinds:
                return Target(path, qualified)
        return OUTSIDE

    def _inherited(self, path: str, owner: Target, steps: list[str]) -> Target | None:
        ancestors = (self.lineage(owner) or ())[1:]
        if steps[:1] == [CALL]:  # Python's super()
            steps = steps[1:]
        if not steps:
            return ancestors[0] if ancestors else OUTSIDE
        return self.follow(path, self._first_member(ancestors, steps[0]), steps[1:])

    def _owner(self, path: str, scope: str) -> Target | None:
        """The type that `this` belongs to."""
        kinds = self.table(path).kinds
        while scope and (kind := kinds.get(scope)) not in TYPE_KINDS:
            scope = parent_name(scope)
            if kind == "method":
                break
        return self._type(path, scope) if scope else None

    def _type(self, path: str, name: str) -> Target:
        """The type that qualifies methods here, though it may be defined in another file."""
        if name in self.table(path).kinds:
            return Target(path, name)
        return self.called(self.member(Target(path), short_name(name))) or Target(path, name)

    @remembered
    def _result(self, callee: Target) -> Target | None:
        if not (target := self.called(callee)):
            return None
        kind = self.kind(target)
        if kind in TYPE_KINDS:
            return target._replace(is_instance=True)
        value = self._value(target)
        return self.follow(target.path, value, [CALL]) if kind == "constant" else value

    @remembered
    def _value(self, target: Target) -> Target | None:
        """What a constant or field holds, or a function returns."""
        expression = self.table(target.path).outline.values.get(target.name, UNKNOWN)
        is_function = self.kind(target) in FUNCTION_KINDS
        scope = target.name if is_function else parent_name(target.name)
        return self.evaluate(target.path, scope, expression)
