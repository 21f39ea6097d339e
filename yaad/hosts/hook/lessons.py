"""Signs that a session learned something, and the request at its stop to keep that."""

import os
import re

from yaad.config.hook_files import checksum
from yaad.config.roots import JOURNAL, user_folders
from yaad.hosts.hook.project import Project
from yaad.store.provenance import read_journal

_REPEATED = 2
_OPENING_CHARACTERS = 400
_READ_CHARACTERS = 4000
_RULING = frozenset("don't never always must avoid prefer instead we're we've".split())
# At the start of a sentence; and anywhere.
_CORRECTION = (
    r"(?:^|[.!?\n] *)(?:(?:no+|nope|wait|stop|actually)[,.!:;]* +(?:- +)?(?:please |we |you )?"
    r"(?:don't|do not|never|not|always|use|should|must|that's not)\b"
    r"|no+[,.!:;-]+ +(?!thanks|thank you|that's (?:all|fine|it|ok|good|enough)|it's (?:fine|ok)|i'm)\w+ \w+"
    r"|(?:that|this|it)(?:'s| is| was) (?:wrong|incorrect|not (?:right|correct|how|what i))"
    r"|(?:wrong|incorrect)[,.!:]|stop (?:using|doing|adding|putting|writing|running)"
    r"|(?:don't|do not|never) [^.!?\n]{1,80}(?:\bagain\b|\binstead\b|[,;] (?:we |always )?use\b)"
    r"|use \S+,? not \w|from now on\b|不对|错了|不是这样|以后不要)"
    r"|\bi (?:already |just )?told you\b|\bi said (?:to|not|no|use)\b|\bhow many times (?:do|have|must) i\b"
    r"|\byou (?:should(?:n't| not)? have|(?:were|are)(?:n't| not) supposed|forgot to|got (?:it|that) wrong)"
)
_LESSONS = {
    "corrected": "The user corrected you",
    "recovered": "You got past a command that had failed repeatedly",
}
_KEEP = """\
{reasons}, and nothing has been remembered since. If a later session should know the rule, or the \
cause and the cure, call the yaad tool `remember` with a sentence or two. If not, just finish.
"""


def note_prompt(project: Project, prompt: str) -> None:
    opening = prompt[:_OPENING_CHARACTERS].lower().replace("’", "'")
    if re.search(_CORRECTION, opening):
        project.notes.add(f"lesson corrected {checksum(opening)} {project.began}")
    elif not _RULING.isdisjoint(prompt[:_READ_CHARACTERS].lower().replace("’", "'").split()):
        project.notes.add(f"stated {project.began}")
        project.leave("lessons")


def note_attempt(project: Project, aims: list[str], *, failed: bool) -> None:
    name = checksum(aims)
    if failed:
        project.notes.add(f"failed {name} {project.began}")
    elif failures := project.notes.under(f"failed {name}"):
        project.notes.discard(f"failed {name}")
        if len(failures) >= _REPEATED:
            project.notes.add(f"lesson recovered {name} {failures[0]}")


def to_keep(project: Project) -> str:
    lessons = dict(each.rsplit(" ", 1) for each in project.notes.under("lesson"))
    due = project.unasked(lessons)
    kinds = {each.split()[0] for each in due if not has_remembered(project, int(lessons[each]))}
    reasons = ". ".join(reason for kind, reason in _LESSONS.items() if kind in kinds)
    return _KEEP.format(reasons=reasons) if kinds else ""


def has_remembered(project: Project, since: int) -> bool:
    """Whether a person or an agent has, and not yaad or an import. A tool call has no session."""
    select = (
        "SELECT 1 FROM (SELECT substr(line, 9) AS op FROM operations "
        "WHERE clock >= ? AND channel = '') "
        "WHERE json_extract(op, '$.type') IN ('remember', 'repeat', 'revise') "
        "AND coalesce(json_extract(op, '$.body.kind'), '') NOT IN ('event', 'summary') "
        "AND coalesce(json_extract(op, '$.body.source'), json_extract(op, '$.body.derived')) IS NULL"
    )
    journals = [project.files.journal, os.path.join(user_folders()[0], "user", JOURNAL)]
    return any(read_journal(each, select, since // 1000) for each in journals)
