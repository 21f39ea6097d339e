"""What a commit's message says, less what git and the forges add to it."""

import re

_ROUTINE = re.compile(
    r"^\W*(?:wip|fixup|squash|merge|bump|release|chore|deps|docs?|style|tests?|ci|build)\b"
    r"|\b(?:typos?|spelling|white.?spaces?|(?:re)?formatt(?:ing|er)|reformat\w*|indent(?:ation)?"
    r"|lint\w*|flake8|pep ?8|mypy|typing|type hints?|(?:go|rust|cargo |deno )?fmt|gofumpt|prettier"
    r"|eslint|clippy|isort|ruff|clang-format|cod(?:e|ing).?style|style (?:issues?|errors?|nits?)"
    r"|annotations?|docstrings?|examples?|docs?|document(?:ation)?|comments?|changelog|readme"
    r"|coverage|pre-commit|clarif\w+|reword\w*)\b"
    r"|\b(?:fix(?:e[sd])?|run|apply|with)\W{1,3}(?:the )?(?:code )?(?:format|style|black|(?:some )?tests?)"
    r"(?=$| \(| in\b| of\b|\.)|^\W*format\b(?: (?:the )?(?:code|files?)|$)",
    re.I,
)
REASON = re.compile(
    r"\b(?:because|since(?! v?\d)|so that|otherwise|therefore|hence|due to|in order to|the reason"
    r"|to (?:avoid|prevent)|caus(?:e[sd]|ing)|led to|leads to|result(?:s|ed) in|as (?:it|they|this)"
    r"|so (?:we|it|the|they)|(?:this|which) (?:allows|ensures|avoids|prevents|means|meant|broke|breaks)"
    r"|(?<=[.:] )previously|before this|needed (?:to|for|by)"
    r"|(?:would|could) (?:fail|crash|raise|break))\b|因为",
    re.I,
)
_TICKETS = r"(?:[\w./-]{0,80}#\d+|https?://\S+|[A-Z]+-\d+)"
_BOOKKEEPING = re.compile(
    r"(?i)[\w-]+-(?:by|id|on|to|url|with|revision):.*|\(?cherry.picked .*|-{3,}|#? ?conflicts:|#\t.*"
    r"|(?:cc|link|reviewers?|differential revision|test plan):.*|\W*generated (?:with|by) \[.*"
    rf"|(?:(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|see|issue|bug|pr|related(?: to)?):? )?"
    rf"{_TICKETS}(?:[, ]+(?:and )?{_TICKETS}){{0,20}}\.?"
)
_TRAILER = re.compile(r"[A-Z]\w*(?:-\w+)+: \S.*")
_REVERTS = re.compile(
    r"This reverts (?:commit )?[0-9a-f]{7,64}"
    r"(?:,\s+reversing\s+changes\s+made\s+to\s+[0-9a-f]+)?(?: \(#\d+\))?[.,]?"
)
_TYPE = re.compile(r"\A\w+(?:\([^()]*\))?!?: ")
_TIDYING = re.compile(r"(?i)\b(?:wip|review|feedback|suggestions?|tests?|denoify|clean.?up|oops)\b")
_A_SENTENCE = 14  # words
_NEW_PART = 0.2
_MOST_PARAGRAPHS = 200


def is_routine(subject: str) -> bool:
    return bool(_ROUTINE.search(subject))


def as_a_note(message: str) -> tuple[str, list[str]]:
    """The subject, and the paragraphs that add to it."""
    subject, _, body = message.strip().partition("\n")
    said = [_words(subject)]
    paragraphs = []
    for paragraph in re.split(r"\n[ \t]*\n|\n(?=[*-] )", _REVERTS.sub("", body))[:_MOST_PARAGRAPHS]:
        lines = [line.strip() for line in paragraph.split("\n")]
        kept = (e for e in lines if not (_BOOKKEEPING.fullmatch(e) or _TRAILER.fullmatch(e)))
        text = " ".join(" ".join(kept).split())
        words = _words(text)
        is_new = all(len(words - each) > _NEW_PART * len(words) for each in said)
        if is_new and not _is_litter(text):
            said.append(words)
            paragraphs.append(_TYPE.sub("", text[2:]) if text.startswith("* ") else text)
    return subject.strip(), paragraphs


def _words(text: str) -> set[str]:
    bare = re.sub(r"\(#\d+\)", "", _TYPE.sub("", text.lstrip("*- ")))
    return set(re.findall(r"\w+", bare.casefold()))


def _is_litter(text: str) -> bool:
    """A squashed pull request leaves a star for each commit. Few say anything."""
    if not text.startswith(("* ", "- ")):
        return False
    words = len(text.split()) - 1
    if is_routine(text) or _TIDYING.search(text):
        return words < 2 * _A_SENTENCE
    return words < 3 or (text[0] == "*" and words < _A_SENTENCE and not REASON.search(text))
