"""Which imported rules each agent host reads for itself, and so need not be told."""

from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache

from yaad.code.checkout import Checkout
from yaad.exchange.importers import rules
from yaad.exchange.importers.source_files import SourceFile
from yaad.exchange.tally import Tally
from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput
from yaad.model.wording import wording

# Where it is not known that a host reads a subfolder's file, yaad passes its rules on.
_READS = {
    "claude": "CLAUDE.md */CLAUDE.md CLAUDE.local.md .claude/rules/*.md ~/.claude/*/MEMORY.md",
    "codex": "AGENTS.override.md ~/.codex/AGENTS.md",
    "cursor": "AGENTS.md .cursorrules .cursor/rules/*.mdc",
    "gemini": "GEMINI.md */GEMINI.md",
    "vscode": "AGENTS.md .github/copilot-instructions.md .github/instructions/*.instructions.md",
}
# These read the root's AGENTS.md when they find none of their own.
_UNLESS = {"claude": {"CLAUDE.md", ".claude/CLAUDE.md"}, "codex": {"AGENTS.override.md"}}
_FOLLOW_INCLUDES = ("claude", "gemini")
_GEMINI_SETTINGS = ".gemini/settings.json"


class HostRules:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._loaded = cache(self._read)

    def hosts_of(self, rule: Entry) -> list[str]:
        """By its words too, since a rule that two files state is one memory."""
        return [
            host
            for host in _READS
            if (_reads(host, rule.rule_file) and rule.version == 1)
            or wording(rule.text) in self._loaded(host)
        ]

    def _read(self, host: str) -> set[str]:
        checkout = self._checkout
        present = {*checkout.paths, rules.PERSONAL}
        names = {path for path in present if rules.NAME.search(path) and _reads(host, path)}
        if host in _UNLESS and not any((checkout.root / each).exists() for each in _UNLESS[host]):
            names.add("AGENTS.md")
        if host == "gemini" and '"AGENTS.md"' in checkout.text(_GEMINI_SETTINGS):
            names.add("AGENTS.md")
        paths = ((checkout.root / name).resolve() for name in names if checkout.contains(name))
        files = [SourceFile(path, checkout, Tally()) for path in paths if path.is_file()]
        follows = host in _FOLLOW_INCLUDES
        said = set()
        for file in rules.with_those_included(files) if follows else files:
            with suppress(InvalidInput, OSError):
                own = (r for r in rules.read(file) if follows or r.source.startswith(file.name))
                said |= {wording(record.text) for record in own}
        return said


def _reads(host: str, path: str) -> bool:
    return any(fnmatchcase(path, glob) for glob in _READS[host].split())
