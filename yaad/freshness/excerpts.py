"""The few lines of today's code that a memory speaks of, for someone who is to judge it."""

from yaad.code.workbench import Workbench
from yaad.model.frozen import Frozen
from yaad.model.records import Memory
from yaad.text.redaction import Redactor
from yaad.text.tokenizer import content_terms

_LINES = 12
_LINE_CHARACTERS = 200


class Excerpt(Frozen):
    """`code` begins at `line`. The whole of `target` has `length` lines."""

    target: str
    line: int
    code: str
    length: int


def excerpts(bench: Workbench, memory: Memory) -> list[Excerpt]:
    words, found = set(content_terms(memory.text)), []
    for anchor in memory.anchors:
        today = None if bench.checkout.is_private(anchor.path) else bench.today(anchor.path)
        if not (today and (statements := bench.statements(today, anchor.symbol))):
            continue
        first, last = statements[0].line, max(each.end_line for each in statements)
        best = max(statements, key=lambda s: len(words & {*content_terms(" ".join(s.tokens))}))
        start = max(first, min(best.line - _LINES // 3, last + 1 - _LINES))
        lines = today.lines[start - 1 : min(start - 1 + _LINES, last)]
        code = Redactor().text("\n".join(line[:_LINE_CHARACTERS] for line in lines))
        found.append(Excerpt(anchor.target, start, code, last + 1 - first))
    return found
