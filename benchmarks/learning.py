"""What yaad learns from a month of sessions, with no language model and an agent that never answers it.

    python benchmarks/learning.py [benchmarks/months/first.txt] [--show]

A month is plain text. `procedure WORD: STEP ; STEP` and `cure ERROR => COMMAND` name what is planted.
`session DAY HOST` begins a session, of `user TEXT`, `run COMMAND`, `fail COMMAND => OUTPUT`,
`edit PATH` and `stop TEXT`. A lasting statement is marked `[[so]]`, or `[[so|DAY]]` if it is overtaken.
Each step goes through the hooks, in its host's payload, and `gc` runs after each session.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from yaad import Yaad
from yaad.hosts import hook
from yaad.hosts.background import update
from yaad.hosts.hook.payloads import Payload
from yaad.text.tokenizer import content_terms

MARKED = re.compile(r"\[\[(.+?)(?:\|(\d+))?\]\]")
DAY = 86_400 * 10**9
EVENTS = {"user": "prompt", "stop": "stop", "start": "session-start", "end": "session-end"}


def payload(host, step, text, root):
    if step in ("start", "end"):
        return {}
    if step in ("user", "stop"):
        closing = "prompt_response" if host == "gemini" else "last_assistant_message"
        return {"prompt" if step == "user" else closing: text}
    if step == "edit":
        tool = {"claude": "Edit", "codex": "apply_patch", "gemini": "replace"}[host]
        given = {"command": f"*** Update File: {text}"} if host == "codex" else {"file_path": text}
        return {"tool_name": tool, "tool_input": given}
    command, _, output = text.partition(" => ")
    call = {"tool_name": "Bash", "tool_input": {"command": command}}
    if host == "gemini":
        content = f"Output: {output}" + "\nExit Code: 1" * (step == "fail")
        return call | {"tool_name": "run_shell_command", "tool_response": {"llmContent": content}}
    if host == "codex":
        item = {"id": "call", "exit_code": int(step == "fail")}
        (log := root.with_name("transcript.jsonl")).write_text(
            json.dumps({"payload": {"item": item}})
        )
        return call | {"tool_use_id": "call", "transcript_path": str(log), "tool_response": output}
    return call | ({"error": output} if step == "fail" else {"tool_response": {"stdout": ""}})


def send(host, session, step, text, root):
    """What the agent is told."""
    given = {"session_id": session, "cwd": str(root), **payload(host, step, text, root)}
    read = Payload(host, EVENTS.get(step, "post-tool"), json.dumps(given).encode())
    [project] = hook.projects_of(read, "")
    try:
        return hook._respond(project, read)
    finally:
        project.close()


def replay(lines, root):
    """Each step's day, name and text, what the agent was told, and the derived memories in that."""
    true, sessions, heard = time.time_ns, [], []
    for step, _, text in (line.partition(" ") for line in lines):
        if step == "session":
            sessions.append((text.split(), []))
        elif step in ("user", "run", "fail", "edit", "stop"):
            sessions[-1][1].append((step, MARKED.sub(r"\1", text).replace("\\n", "\n")))
    for number, ((day, host), steps) in enumerate([*sessions, (("120", "claude"), [])]):
        with patch("time.time_ns", lambda day=int(day): true() + day * DAY):
            for step, text in [("start", ""), *steps, ("end", "")]:
                said = send(host, f"session-{number}", step, text, root)
                with Yaad.open(root) as memory:
                    ids = re.findall(r"\(([0-9a-f]{8})[;)]", said)
                    heard.append((int(day), step, text, said, list(map(memory.get, ids))))
                    if step == "end":
                        memory.gc()
    return heard


def says(text, statement):
    wanted = set(content_terms(statement))
    return len(wanted & set(content_terms(text))) >= 0.75 * len(wanted)


def report(lines, heard, memory, show):
    marked = [found for line in lines for found in MARKED.findall(line)]
    procedures = [line[10:].split(": ", 1) for line in lines if line.startswith("procedure ")]
    cures = [line[5:].split(" => ") for line in lines if line.startswith("cure ")]

    def is_procedure(text, word, steps):
        pattern = ".*".join(re.escape(each.strip()) for each in steps.split(" ; "))
        return word in text.partition("\n")[0].lower() and re.search(pattern, text, re.DOTALL)

    def is_planted(text):
        return any(is_procedure(text, *each) for each in procedures) or any(
            error in text and cure in text for error, cure in cures
        )

    def holds(text, day):
        return is_planted(text) or any(
            says(text, statement) and day <= int(until or 999) for statement, until in marked
        )

    def line(title, right, wrong):
        print(f"{title}: {len(right)} of {len(right) + len(wrong)}")
        for each in dict.fromkeys(wrong) if show else ():
            print(f"    {each!r}")

    def split(items, test):
        return [each for each in items if test(each)], [each for each in items if not test(each)]

    briefs = [(day, m) for day, step, *_, shown in heard if step == "start" for m in shown]
    briefs = [(day, m.text) for day, m in briefs if m.kind != "summary"]
    asked = [m.text for _, step, *_, shown in heard if step == "stop" for m in shown]
    reviewed = [m.text for each in memory.review(limit=1000) for m in each.memories]
    offered = [*(text for _, text in briefs), *asked, *reviewed]
    lasting = [statement for statement, _ in marked]
    line(
        "Lasting statements kept or put to the agent",
        *split(lasting, lambda s: any(says(t, s) for t in offered)),
    )
    line(
        "  of them in a brief unasked",
        *split(lasting, lambda s: any(says(t, s) for _, t in briefs)),
    )
    good, bad = split(briefs, lambda each: holds(each[1], each[0]))
    line("Memories in briefs that are neither junk nor overtaken", good, [text for _, text in bad])
    line("Memories put at a stop that are lasting", *split(asked, lambda t: holds(t, 0)))
    stops = [said for _, step, _, said, _ in heard if step == "stop"]
    print(f"Stops held up: {sum(map(bool, stops))} of {len(stops)}")
    line("Memories in review that are lasting", *split(reviewed, lambda t: holds(t, 0)))
    skills = [each.memory.text for each in memory.skills()]
    remedies = [m.text for m in memory.memories(kinds=["bug"]) if m.metadata.get("cure")]
    line(
        "Procedures found",
        *split(list(map(tuple, procedures)), lambda p: any(is_procedure(t, *p) for t in skills)),
    )
    line(
        "Cures found",
        *split(list(map(tuple, cures)), lambda c: any(c[0] in t and c[1] in t for t in remedies)),
    )
    line("Skills and cures that were planted", *split([*skills, *remedies], is_planted))
    returns = [
        cure in said
        for error, cure in cures
        for said in [said for _, step, text, said, _ in heard if step == "fail" and error in text][
            2:
        ]
    ]
    print(f"Cures given from a failure's third time on: {sum(returns)} of {len(returns)}")
    if show:
        print([said for _, step, _, said, _ in heard if step == "start"][-2])


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument(
        "month", nargs="?", type=Path, default=Path(__file__).with_name("months") / "second.txt"
    )
    parser.add_argument("--show", action="store_true", help="List what was missed or wrong.")
    options = parser.parse_args()
    lines = [line for line in options.month.read_text("utf-8").splitlines() if line[:1] != "#"]
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"YAAD_HOME": f"{folder}/home", "YAAD_EMBEDDINGS_PROVIDER": "none"}
        (root := Path(folder).resolve() / "project").mkdir()
        subprocess.run(["git", "init", "--quiet", root], check=True)
        os.chdir(root)
        with Yaad.open(root) as memory:
            memory.forget(memory.remember("The journal begins").memory.id)
        with patch.object(hook.project, "detach", lambda *job, cwd: update(*job)):
            heard = replay(lines, root)
        with Yaad.open(root) as memory:
            report(lines, heard, memory, options.show)


if __name__ == "__main__":
    main()
