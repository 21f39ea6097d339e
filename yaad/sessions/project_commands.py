"""How a project's own files say to test, lint and build it. Nothing is run, and nothing is guessed."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from yaad.code.checkout import Checkout
from yaad.text.json_comments import strict_json

# What a script or a target is called, the likeliest first.
_NAMES = {
    "test": ("test", "tests", "spec", "test:unit"),
    "lint": ("lint", "check", "vet", "typecheck"),
    "build": ("build", "compile"),
}
_TARGETS = {"Makefile": "make", "GNUmakefile": "make", "justfile": "just", "Justfile": "just"}
_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_PYTHON_LOCKS = {"uv.lock": "uv run ", "poetry.lock": "poetry run ", "pdm.lock": "pdm run "}
# A file, what it must hold, and the command that this implies.
_IMPLIED = {
    "test": (
        ("pyproject.toml", "pytest", "{python}pytest"),
        ("pytest.ini", "", "{python}pytest"),
        ("setup.cfg", "[tool:pytest]", "{python}pytest"),
        ("tox.ini", "", "tox"),
        ("noxfile.py", "", "nox"),
        ("Cargo.toml", "[workspace]", "cargo test --workspace"),
        ("Cargo.toml", "", "cargo test"),
        ("go.mod", "", "go test ./..."),
        ("gradlew", "", "./gradlew test"),
        ("pom.xml", "", "mvn test"),
        (".rspec", "", "bundle exec rspec"),
        ("Rakefile", "TestTask", "bundle exec rake test"),
        ("phpunit.xml.dist", "", "vendor/bin/phpunit"),
        ("phpunit.xml", "", "vendor/bin/phpunit"),
        ("Package.swift", "testTarget", "swift test"),
        ("mix.exs", "", "mix test"),
    ),
    "lint": (
        ("pyproject.toml", "[tool.ruff", "{python}ruff check"),
        ("ruff.toml", "", "{python}ruff check"),
        (".flake8", "", "{python}flake8"),
        ("pyproject.toml", "[tool.mypy", "{python}mypy"),
        (".pre-commit-config.yaml", "", "pre-commit run -a"),
        (".golangci.yml", "", "golangci-lint run"),
        (".golangci.yaml", "", "golangci-lint run"),
        ("clippy.toml", "", "cargo clippy"),
        ("rustfmt.toml", "", "cargo fmt --check"),
        (".rubocop.yml", "", "bundle exec rubocop"),
        (".swiftlint.yml", "", "swiftlint"),
    ),
    "build": (
        ("Cargo.toml", "", "cargo build"),
        ("go.mod", "", "go build ./..."),
        ("gradlew", "", "./gradlew build"),
        ("pom.xml", "", "mvn package"),
        ("Package.swift", "", "swift build"),
        ("CMakeLists.txt", "", "cmake -B build && cmake --build build"),
        ("uv.lock", "editable", "uv build"),
        ("pyproject.toml", "[build-system]", "python -m build"),
    ),
}
# A line of a guide or of a workflow that is one of these commands, and no more.
_RUNNER = r"(?:(?:uv|poetry|pdm|hatch) run |python3? -m |bundle exec |npx |\./)?"
_TOOL = r"(?:cargo|go|dotnet|swift|mix|deno|bazel|gradlew|mvnw?|zig|sbt|rake) "
_PROGRAMS = {
    "test": rf"{_RUNNER}(?:pytest|unittest|tox|nox|rspec|vitest|jest|ctest|{_TOOL}test)",
    "lint": rf"{_RUNNER}(?:ruff check|flake8|pylint|eslint|rubocop|golangci-lint"
    r"|cargo (?:clippy|fmt)|go vet)",
    "build": rf"{_RUNNER}{_TOOL}build",
}
_OPENING = r"(?:^[ \t]*+(?:\$ |(?:- )?run: )?|`)"
_ARGUMENTS = r"(?: (?:-[\w=-]+|\w*[./][\w./]*))*+"
_WRITTEN = {
    aim: re.compile(rf"(?m){_OPENING}({each}{_ARGUMENTS})(?:`|$)")
    for aim, each in _PROGRAMS.items()
}
_GUIDES = re.compile(r"(?i)(?:\.github/)?contributing\.\w+|readme\.\w+|\.github/workflows/[^/]+")
_MOST_GUIDES = 12
_LONGEST = 50


def commands_of(checkout: Checkout) -> dict[str, tuple[list[str], str]]:
    """For each aim, one or two commands and the file that gives them."""
    found = {}
    for aim in _NAMES:
        for read in (_scripts, _written, _implied):
            if given := list(dict.fromkeys(read(checkout, aim))):
                source = given[0][1]
                commands = [command for command, own in given if own == source]
                found[aim] = commands[: 2 if aim == "lint" else 1], source
                break
    return found


def _scripts(checkout: Checkout, aim: str) -> Iterator[tuple[str, str]]:
    manager = next((name for lock, name in _LOCKS.items() if lock in checkout.paths), "npm")
    package = _json(checkout, "package.json")
    declared = str(package.get("packageManager")).partition("@")[0]
    offers = [
        (f"{declared if declared in _LOCKS.values() else manager} run", "package.json", "scripts"),
        ("composer", "composer.json", "scripts"),
        ("deno task", "deno.json", "tasks"),
    ]
    for name in _NAMES[aim]:
        for file, runner in _TARGETS.items():
            if file in checkout.paths and re.search(
                rf"(?m)^{name}(?: [^:=\n]*)?:(?!=)", checkout.text(file)
            ):
                yield f"{runner} {name}", file
        for runner, file, key in offers:
            scripts = _json(checkout, file).get(key)
            script = scripts.get(name) if isinstance(scripts, dict) else None
            if script and "no test specified" not in str(script):
                yield f"{runner} {name}", file
        for path in (
            f"{d}/{name}{end}" for d in ("scripts", "script", "bin") for end in ("", ".sh")
        ):
            if path in checkout.paths:
                yield path, "a script"


def _written(checkout: Checkout, aim: str) -> Iterator[tuple[str, str]]:
    guides = sorted(filter(_GUIDES.fullmatch, checkout.paths), key=lambda p: ("workflows" in p, p))
    for path in guides[:_MOST_GUIDES]:
        for command in _WRITTEN[aim].findall(checkout.text(path)):
            if len(command) <= _LONGEST:
                yield command, "CI" if "workflows" in path else path


def _implied(checkout: Checkout, aim: str) -> Iterator[tuple[str, str]]:
    python = next((run for lock, run in _PYTHON_LOCKS.items() if lock in checkout.paths), "")
    for file, cue, command in _IMPLIED[aim]:
        if file in checkout.paths and (not cue or cue in checkout.text(file)):
            yield command.format(python=python), file


def _json(checkout: Checkout, path: str) -> dict[str, object]:
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(strict_json(checkout.text(path))), dict):
            return found
    return {}
