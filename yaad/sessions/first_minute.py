"""What a brief can say before anything is remembered."""

from collections import Counter

from yaad.code.checkout import Checkout, is_test
from yaad.code.languages import language_of
from yaad.sessions.project_commands import commands_of
from yaad.text.brief_page import heading
from yaad.text.budget import count_tokens
from yaad.text.descriptions import printable
from yaad.text.redaction import Redactor

_TOKENS = 125  # with the fence and the last lines, 200
_COMMITS, _A_SWEEP, _FILES = 30, 20, 5


def first_minute(checkout: Checkout, *, lately: bool = True) -> str:
    lines = [
        f"- {aim.capitalize()}: {', '.join(f'`{each}`' for each in commands)} ({source})\n"
        for aim, (commands, source) in commands_of(checkout).items()
    ]
    busiest = _busiest(checkout) if lately else []
    for count in range(len(busiest), -1, -1):
        work = [f"- Lately changed: {', '.join(busiest[:count])}\n"] * bool(count)
        text = printable(Redactor().text("".join([heading("This project"), *lines, *work])))
        if count_tokens(text) <= _TOKENS:
            return text if lines or work else ""
    return ""


def _busiest(checkout: Checkout) -> list[str]:
    """Code before tests and documents."""
    git = checkout.git
    log = git.log("--no-merges", f"-{_COMMITS}", "HEAD", "--") if git.head else []
    small = [each for each in log if len(each.changes) <= _A_SWEEP]
    counts = Counter(change.path for commit in small for change in commit.changes)
    paths = [p for p, _ in counts.most_common() if p.isprintable() and not checkout.is_private(p)]
    return ([path for path in paths if language_of(path) and not is_test(path)] or paths)[:_FILES]
