"""The agent hosts, and the tools of theirs that yaad follows."""


def _tools(**names: str) -> dict[str, str]:
    return {name: action for action, listed in names.items() for name in listed.split()}


# Claude Code's names for yaad's events, which other hosts took over.
EVENT_NAMES = {
    "session-start": "SessionStart",
    "prompt": "UserPromptSubmit",
    "post-tool": "PostToolUse",
    "subagent-start": "SubagentStart",
    "stop": "Stop",
}
# Of yaad's own tools, those that `setup` lets an agent call without asking.
APPROVED_TOOLS = tuple("recall context impact stale why search_code show remember update".split())
# Whether these exist, and what they say, decides which rules a host reads for itself.
RULE_FILES = (
    *("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", ".claude/CLAUDE.md"),
    *("GEMINI.md", ".gemini/settings.json"),
)
PAYLOAD_BYTES = 8_000_000  # an edit's may hold the whole file twice
# The tools that yaad follows, each with its action.
HOST_TOOLS = {
    "claude": _tools(read="Read", edit="Edit MultiEdit Write NotebookEdit", run="Bash PowerShell"),
    "cursor": _tools(read="Read", edit="Write Delete", run="Shell"),
    "codex": _tools(edit="apply_patch", run="Bash"),
    "gemini": _tools(
        read="read_file",
        edit="replace write_file",
        run="run_shell_command",
        delegate="invoke_agent",
    ),
    "vscode": _tools(
        read="read_file",
        edit="create_file replace_string_in_file multi_replace_string_in_file "
        "insert_edit_into_file edit_notebook_file apply_patch editFiles",
        run="run_in_terminal",
    ),
}
