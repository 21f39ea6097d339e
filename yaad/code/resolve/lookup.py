"""Follows an expression through scopes, imports and base classes to the definition that it means."""

from collections.abc import Iterator

from yaad.code.resolve.modules import Modules, Table
from yaad.code.resolve.project import remembered
from yaad.code.resolve.resolver import NAMESPACE, OUTSIDE, Keyword, Resolver, Target
from yaad.model.outline import (
    CALL,
    FUNCTION_KINDS,
    INJECTED,
    TYPE_KINDS,
    UNKNOWN,
    parent_name,
    short_name,
)

_RECEIVERS = ("Self.()", "typing.Self.()", "t.Self.()", "static.()", "self")


class Names:
    """An answer is None when nothing is known, and `OUTSIDE` when it is not of the project."""

    def __init__(self, resolver: Resolver) -> None:
        self.project = resolver.project
        self.modules = Modules(resolver, self.member)
        self.table = self.modules.table
        self.resolver = resolver

    def evaluate(self, path: str, scope: str, expression: str) -> Target | None:
        return self.trail(path, scope, expression.split("."))[-1] if expression else OUTSIDE

    def trail(self, path: str, scope: str, steps: list[str]) -> list[Target | None]:
        """What each step of an expression leads to."""
        head = steps[0]
        keyword = self.resolver.keywords.get(head)
        trail: list[Target | None]
        if head == UNKNOWN or keyword is Keyword.UNKNOWN:
            trail = [None]
        elif head[:1] == INJECTED:
            trail = [self._fixture(path, scope, head[1:])]
        elif not keyword:
            trail = [self._lookup(path, scope, head)]
        elif not (owner := self.owner(path, scope)):
            trail = [None]
        elif keyword is Keyword.BASE:
            trail = self._inherited(owner, steps)
        else:
            trail = [Target(owner.path, owner.name, keyword is Keyword.INSTANCE)]
        for step in steps[len(trail) :]:
            receiver = trail[-2] if step == CALL and len(trail) > 1 else None
            if receiver and self._returns_receiver(trail[-1]) and self.kind(receiver) in TYPE_KINDS:
                trail.append(receiver._replace(is_instance=True))
            else:
                trail.append(self.step(path, trail[-1], step))
        return trail

    def step(self, path: str, target: Target | None, step: str) -> Target | None:
        """Take a step from `target`, as code in the file `path` does."""
        if target is None or target is OUTSIDE:
            return target
        if step == CALL:
            return self._result(target)
        found = self.member(target, step)
        return found if found is not OUTSIDE else self._extension(path, target, step)

    @remembered
    def member(self, target: Target, name: str) -> Target | None:
        if not target.name:
            return OUTSIDE if target.is_instance else self.modules.find(target.path, name)
        table = self.table(target.path)
        kind = table.kinds.get(target.name)
        if kind == "constant" or kind in FUNCTION_KINDS:
            if table.kinds.get(qualified := f"{target.name}.{name}") == "method":
                return Target(target.path, qualified)  # of an object literal or a prototype
            value = self._value(target)  # a method that is not called is a property
            return self.step(target.path, value, name)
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
        table = self.table(type_.path)
        for expression in table.outline.bases.get(type_.name, ()):
            base = self.called(self.evaluate(type_.path, parent_name(type_.name), expression))
            if not base and (nested := f"{type_.name}.{expression}") in table.kinds:
                base = Target(type_.path, nested)  # Ruby includes a module from inside the class
            if base and self.kind(base) == "constant":
                base = self.called(self._value(base)) or base
            if base and base != type_:
                yield base

    def called(self, target: Target | None) -> Target | None:
        """The definition, if any, that calling or extending `target` uses."""
        if target and not target.name and target is not OUTSIDE and self.resolver.main_export:
            target = self.member(target, self.resolver.main_export)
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
            elif self.resolver.members_are_in_scope and name != short_name(scope):
                found = self.step(path, self.type(path, scope), name)
                if found is None:
                    return None
                if found.name and self._held(found) == f"{name}.{CALL}":
                    found = None  # in C#'s `Pool Pool { get; }`, the type serves for both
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
            if added := self.resolver.added(type_, name):
                return added
        return OUTSIDE

    @remembered
    def _companions(self, path: str) -> list[tuple[str, Table]]:
        return [(other, self.table(other)) for other in self.resolver.companions(path)]

    def _extension(self, path: str, receiver: Target, name: str) -> Target:
        """A method that is added to a type from outside it, as the file `path` sees it."""
        if receiver.name and receiver.path != path:
            kinds = self.table(path).kinds
            if (qualified := f"{receiver.name}.{name}") in kinds and receiver.name not in kinds:
                return Target(path, qualified)
        if extensions := self.resolver.extensions(path, name):
            for type_ in self._type_names(receiver):
                for each in extensions:
                    if type_ in self.table(each.path).outline.receivers[each.name]:
                        return each
        return OUTSIDE

    def _type_names(self, receiver: Target) -> list[str]:
        """The short names of its type and that type's ancestors, even those of a library."""
        if self.kind(receiver) in ("constant", *FUNCTION_KINDS):
            receiver = self._value(receiver) or OUTSIDE
        if not receiver.name:
            return [short_name(receiver.path.removeprefix(NAMESPACE))]
        lineage = self.lineage(receiver._replace(is_instance=False)) or ()
        names = [type_.name for type_ in lineage]
        for type_ in lineage:
            names += self.table(type_.path).outline.bases.get(type_.name, ())
        return list(map(short_name, names))

    def _inherited(self, owner: Target, steps: list[str]) -> list[Target | None]:
        """The beginning of a trail from `super`."""
        ancestors = (self.lineage(owner) or ())[1:]
        at = 2 if steps[1:2] == [CALL] else 1  # Python's super()
        if len(steps) == at:
            return [ancestors[0] if ancestors else OUTSIDE] * at
        return [*[OUTSIDE] * at, self._first_member(ancestors, steps[at])]

    def _fixture(self, path: str, scope: str, name: str) -> Target | None:
        """The nearest of that name, but for the one that is asking."""
        places = [
            self.owner(path, scope),
            Target(path),
            *map(Target, self.resolver.providers(path)),
        ]
        for place in filter(None, places):
            found = self.member(place, name)
            if found and found.name and found != Target(path, scope):
                decorators = self.table(found.path).outline.calls.get(found.name, ())
                if "fixture" in map(short_name, decorators):
                    return found
        return None

    def owner(self, path: str, scope: str) -> Target | None:
        """The type that `this` belongs to."""
        kinds = self.table(path).kinds
        while scope and (kind := kinds.get(scope)) not in TYPE_KINDS:
            scope = parent_name(scope)
            if kind == "method":
                break
        return self.type(path, scope) if scope else None

    def type(self, path: str, name: str) -> Target:
        """The type that qualifies methods here, though it may be defined in another file."""
        if name in self.table(path).kinds:
            return Target(path, name)
        outer, *inner = name.split(".")
        found = self.member(Target(path), outer)
        for step in inner:  # Swift's `extension A.B`
            found = self.member(found, step) if found and found.name else None
        found = self.called(found) or self.called(self.member(Target(path), short_name(name)))
        return found or Target(path, name)

    @remembered
    def _result(self, callee: Target) -> Target | None:
        if callee.path.startswith(NAMESPACE):  # of a library's type, only the name is known
            return OUTSIDE if callee.is_instance else callee._replace(is_instance=True)
        if not (target := self.called(callee)):
            return None
        kind = self.kind(target)
        if kind in TYPE_KINDS:
            return target._replace(is_instance=True)
        value = self._value(target)
        return self.step(target.path, value, CALL) if kind == "constant" else value

    @remembered
    def _value(self, target: Target) -> Target | None:
        """What a constant or field holds, or a function returns."""
        is_function = self.kind(target) in FUNCTION_KINDS
        scope = target.name if is_function else parent_name(target.name)
        return self.evaluate(target.path, scope, self._held(target))

    def _returns_receiver(self, method: Target | None) -> bool:
        return method is not None and self._held(method) in _RECEIVERS

    def _held(self, target: Target) -> str:
        return self.table(target.path).outline.values.get(target.name, UNKNOWN)
