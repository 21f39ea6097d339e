"""Finds every regular expression in yaad, and makes the texts on which one could backtrack."""

import ast
import importlib
import random
import re
import time
from collections import ChainMap, defaultdict
from functools import partial
from re import _parser

from support import ROOT

from yaad.model import lazy
from yaad.text.redaction.rule import Rule

_USES = {"match", "fullmatch", "search", "findall", "finditer", "split", "sub", "subn"}
_ALPHABET = [chr(code) for code in (9, 10, 13, *range(32, 127), 0xE9, 0x8F6C)]
_CLASSES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}


def discovered():
    """For each pattern and the method that runs it, where it is. Unless seen otherwise, it searches."""
    used, kept = {}, {}
    for file in sorted((ROOT / "yaad").rglob("*.py")):
        path = file.relative_to(ROOT)
        name = ".".join(path.with_suffix("").parts).removesuffix(".__init__")
        names = vars(importlib.import_module(name))
        for call in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(call, ast.Call) and (pattern := _pattern_of(call, names)):
                if call.func.attr == "compile":
                    kept[pattern] = path.as_posix()
                else:
                    method = call.func.attr if "match" in call.func.attr else "search"
                    used[pattern, method] = path.as_posix()
        for pattern in _within([each for key, each in names.items() if key[:2] != "__"]):
            kept.setdefault(pattern, path.as_posix())
    seen = {pattern for pattern, _ in used}
    return used | {(each, "search"): path for each, path in kept.items() if each not in seen}


def _pattern_of(call, names):
    def value(node):  # a local variable stands for a word
        code = compile(ast.Expression(node), "", "eval")
        return eval(code, {}, ChainMap(names, defaultdict(lambda: "word")))

    if getattr(call.func, "attr", "") not in {*_USES, "compile"}:
        return None
    if ast.unparse(call.func.value) != "re":
        found = names.get(ast.unparse(call.func.value))
        return next(_within(found)) if isinstance(found, re.Pattern | lazy.pattern) else None
    rest = [*call.args[1:], *(each.value for each in call.keywords)]
    flags = [each for each in rest if re.fullmatch(r"(re\.[A-Z]+[ |]*)+", ast.unparse(each))]
    try:
        return re.compile(value(call.args[0]), *map(value, flags))
    except (
        AttributeError,
        SyntaxError,
        TypeError,
    ):  # it is made of an object's parts, as a Rule's is
        return None


def _within(value):
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, lazy.pattern):
        yield re.compile(value.pattern, value.flags)
    elif isinstance(value, Rule):
        yield value.pattern
    elif isinstance(value, dict | list | tuple):
        for each in value.items() if isinstance(value, dict) else value:
            yield from _within(each)


def pumps(pattern, walks=24):
    """Pairs of a start and a piece to repeat, cut from seeded walks through the pattern."""
    chance, found = random.Random(0), {}
    tree = _parser.parse(pattern.pattern, pattern.flags)
    for _ in range(walks):
        loops = []
        text = _walk(tree, "", chance, loops)
        for start, end in loops:  # round a loop again, or begin again before the match is whole
            found |= dict.fromkeys([(text[:start], text[start:end]), ("", text[:end])])
        first, last = sorted(chance.choices(range(len(text) + 1), k=2))
        found[text[:first], text[first:last]] = None
    return [(start, piece) for start, piece in found if piece]


def _walk(tree, text, chance, loops):
    for code, argument in tree:
        match str(code):
            case "LITERAL":
                text += chr(argument)
            case "ANY" | "NOT_LITERAL" | "IN":
                text += _character(code, argument, text, chance)
            case "BRANCH":
                text = _walk(chance.choice(argument[1]), text, chance, loops)
            case "SUBPATTERN" | "ASSERT":
                text = _walk(argument[-1], text, chance, loops)
            case "ATOMIC_GROUP":
                text = _walk(argument, text, chance, loops)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                least, most, body = argument
                for turn in range(max(least, chance.random() < 0.7)):
                    start, text = len(text), _walk(body, text, chance, loops)
                    if most > 1 and turn == 0:
                        loops.append((start, len(text)))
    return text


def _character(code, argument, text, chance):
    """Trouble comes where two parts take the same character, so the likely ones are preferred."""
    items = {"ANY": [("NEGATE", 0)], "NOT_LITERAL": [("NEGATE", 0), ("LITERAL", argument)]}
    items = items.get(str(code), argument)
    is_negated = str(items[0][0]) == "NEGATE"
    for choices in (text[-1:] + " a1.\n", _ALPHABET)[chance.random() < 0.3 :]:
        if fit := [c for c in choices if any(_holds(*item, c) for item in items) != is_negated]:
            return chance.choice(fit)
    return ""


def _holds(code, argument, character):
    match str(code):
        case "LITERAL":
            return ord(character) == argument
        case "RANGE":
            return argument[0] <= ord(character) <= argument[1]
        case "CATEGORY":
            found = re.match(_CLASSES[str(argument).split("_")[-1]], character)
            return bool(found) != ("NOT" in str(argument))
    return False


def runaway(pattern, method):
    """A start and a piece on which the cost grows faster than the text, if there is one."""
    for start, piece in pumps(pattern):
        cost = partial(_seconds, pattern, method, start, piece)
        # The short texts come first, or the worst patterns would never end.
        for length in (24, 200, 2000, 16_000):
            seconds = cost(length)
            # One with a bound, such as {0,2000}, is quadratic up to it: judge it on the longest.
            if seconds > (0.03 if length < 2000 else 0.5):
                break
            if length == 2000 and (seconds < 0.0005 or seconds < 6 * cost(500)):
                break
        # Four times the text takes four times as long, or sixteen. Noise only ever adds.
        if seconds > 0.01:
            long, short = (min(cost(size) for _ in range(4)) for size in (length, length // 4))
            if long > 9 * short:
                return start, piece
    return None


def _seconds(pattern, method, start, piece, length):
    """Of the processor, so that a busy machine does not count."""
    text = f"{start}{piece * (length // len(piece) + 1)}\0!"
    text = text.encode() if isinstance(pattern.pattern, bytes) else text
    run = getattr(pattern, "findall" if method == "search" else method)
    before = time.thread_time()
    run(text)
    return time.thread_time() - before
