"""What a claim quotes from anywhere in the checkout: a snippet, command, name, tool or version.

Each is journalled with a witness, a file that has it, so a read looks further only when the
witness has lost it.
"""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from yaad.code.concordance import CODE, Concordance, line_with, standing
from yaad.code.version import Version
from yaad.code.workbench import Workbench
from yaad.freshness.claims import Claim, is_shaped_like_code, words_in
from yaad.freshness.lineage import Lineage
from yaad.model.entry import Snapshot
from yaad.model.outline import short_name
from yaad.model.records import Ground
from yaad.text.tokenizer import STOP_WORDS

_MOST = 8
_SHORTEST = 4
_RUNNERS = re.compile(r"(?:make|just|(?:npm|pnpm|yarn|bun) run) ([\w:-]+)")
_VERSIONED = re.compile(r"\b([A-Za-z][\w.-]{1,30}) (?:version |v|>= ?)?(\d{1,4}(?:\.\d+){0,2})\b")


class Quotation(NamedTuple):
    """An ordinary word or number is a quotation only if a manifest has it as `in_a_manifest` says."""

    words: list[str]
    pattern: str
    in_a_manifest: str = ""


def quotations(claim: Claim) -> dict[str, Quotation]:
    """By how the claim spells each."""
    found = {}
    for snippet in claim.snippets:
        if target := _RUNNERS.fullmatch(snippet):
            pattern = rf'(?:^@?|"){re.escape(target[1])}(?:"\s*| [\w *=+"\']{{0,80}})?:'
            found[snippet] = Quotation(words_in(target[1]), pattern)
        elif len(words := words_in(snippet)) > 1:
            found[snippet] = Quotation(words, _whole(r"\W{1,9}".join(map(re.escape, words))))
    for name in claim.names:
        if len(name) >= _SHORTEST and (is_shaped_like_code(name) or name in claim.snippets):
            found[name] = Quotation([name], _whole(re.escape(name)))
    for name, version in _VERSIONED.findall(claim.affirmed):
        if name.lower() not in STOP_WORDS:
            pattern = rf"(?i)(?<![a-z]){re.escape(name)}[^\n#]{{0,40}}?(?<![\w.])v?{re.escape(version)}(?!\d)"
            found[f"{name} {version}"] = Quotation([], pattern, pattern)
    for word in sorted(claim.words, key=claim.affirmed.find):
        if quotation := _of_a_word(word):
            found.setdefault(word, quotation)
    return found


@lru_cache(maxsize=1 << 14)
def _of_a_word(word: str) -> Quotation | None:
    if len(word) < _SHORTEST or not word.isalpha() or word.lower() in STOP_WORDS:
        return None
    # As a dependency or a command is written, and not as a key or in a sentence.
    use = rf"""(?i)(?:^[ \t@-]*(?:run: )?|["'/]){word}(?![a-z]| ?[:=] |:$)"""
    return Quotation([word], rf"(?i)(?<![a-z]){word}(?![a-z])", use)


def quotations_today(bench: Workbench, claim: Claim, anchors: Sequence[Snapshot]) -> list[Snapshot]:
    return [
        Snapshot(spelled, "quoted", path, None, bench.git.head, bench.git.branch)
        for spelled, path in _witnessed(claim, anchors, bench.concordance)
    ]


def earlier_quotations(
    bench: Workbench, claim: Claim, anchors: Sequence[Snapshot], at: int
) -> list[Snapshot]:
    """Those that the checkout has today, and those that it had `at` that time."""
    found = dict(_witnessed(claim, anchors, bench.concordance))
    commit = None
    if quotations(claim).keys() - found.keys():
        known = filter(None, (bench.git.known(each.commit) for each in anchors))
        if commit := next(known, None) or bench.git.head_before(at // 10**6):
            found = dict(_witnessed(claim, anchors, bench.concordance_of_changes(commit))) | found
    return [Snapshot(spelled, "quoted", path, None, commit) for spelled, path in found.items()]


def whereabouts(bench: Workbench, quotation: Quotation, witness: str) -> str | None:
    """A file that has it today, and says no less about the program than the witness did."""
    if line_with(quotation.pattern, bench.today(witness)):
        return witness
    return bench.concordance.find(quotation.words, quotation.pattern, least=standing(witness))


def loss(bench: Workbench, quoted: Snapshot, quotation: Quotation) -> tuple[str, Ground] | None:
    """Its severity and ground; None if this line of work never had it."""
    git, path = bench.git, quoted.path
    lineage = Lineage(bench, [quoted], path)
    steps: list[tuple[Version | None, Version | None, str | None]]
    steps = [(bench.at_commit(git.head, path), bench.today(path), None)]
    for each in lineage.log():
        steps += [
            (bench.blob(c.old_path, c.old), bench.blob(c.path, c.new), each.id)
            for c in each.changes
        ]
    is_only_a_word = quotation.in_a_manifest and quotation.words
    severity = "refuted" if standing(path) == CODE and not is_only_a_word else "doubtful"
    reason = f"`{quoted.anchor}` has left the repository"
    for old, new, blamed in steps:
        if old and (line := line_with(quotation.pattern, old)):
            before = old.lines[line - 1].strip()
            line, after = _in_its_place(before, line, old, new)
            return severity, Ground(path, line, before, after, reason, blamed)
    was_uncommitted = lineage.fork == quoted.commit and quoted.branch == git.branch
    return (severity, Ground(path, 1, "", "", reason)) if was_uncommitted else None


def _in_its_place(before: str, line: int, old: Version, new: Version | None) -> tuple[int, str]:
    """The new line that is most like it, if any is."""
    known = set(old.lines)
    come = {
        text.strip(): n for n, text in enumerate(new.lines if new else (), 1) if text not in known
    }
    like = get_close_matches(before[:200], [each for each in come if len(each) < 200][:500], n=1)
    return (come[like[0]], like[0]) if like else (line, "")


def _witnessed(
    claim: Claim, anchors: Sequence[Snapshot], concordance: Concordance
) -> Iterator[tuple[str, str]]:
    anchored = {name for each in anchors for name in words_in(f"{each.path} {each.symbol}")}
    first, count = [each.path for each in anchors], 0
    for spelled, quotation in quotations(claim).items():
        if short_name(spelled) in anchored or count == _MOST:
            continue
        if quotation.in_a_manifest:
            path = concordance.find_in_manifests(quotation.words, quotation.in_a_manifest)
        else:
            path = concordance.find(quotation.words, quotation.pattern, first=first)
        if path:
            count += 1
            yield spelled, path


def _whole(pattern: str) -> str:
    return rf"(?<![\w-]){pattern}(?![\w])"
