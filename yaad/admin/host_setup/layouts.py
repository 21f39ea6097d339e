"""Where each host keeps its settings, and in what shape."""

import json
import os
from collections.abc import Callable
from pathlib import Path

from yaad.admin.host_setup.guidance import RULE, SKILL
from yaad.admin.host_setup.launch import SECONDS, Launch
from yaad.admin.host_setup.parts import Allowances, Hooks, JsonServer, OwnFile, Part, TomlServer
from yaad.model.frozen import Frozen
from yaad.model.hosts import APPROVED_TOOLS, EVENT_NAMES

# A name is from the project's root. A Path is the user's own file.
Layout = dict[str | Path, list[Part]]

_EVENTS = {name: event for event, name in EVENT_NAMES.items()}
_MADE = "# Made by `yaad setup`, which overwrites it. Delete this line to keep your changes."


class Host(Frozen):
    """It is found by one of its `programs` or `traces`. Its `approvals` must not be committed.

    The user is told `to_trust`, and `to_approve` where the approvals could not be written.
    """

    layout: Callable[[Launch], Layout]
    to_trust: str
    hook_file: str = ""
    programs: tuple[str, ...] = ()
    traces: tuple[str, ...] = ()
    approvals: Callable[[Launch], tuple[str | Path, Part]] | None = None
    to_approve: str = "Choose to always allow each when the host first asks."


def _claude(launch: Launch) -> Layout:
    hooks = {name: [launch.group(event)] for name, event in _EVENTS.items()}
    # What a command that succeeded has to say can come with the request after.
    hooks["PostToolUse"] = [
        launch.group("post-tool", actions="read edit"),
        launch.group("post-tool", actions="run", waits=False),
    ]
    hooks["PostToolUseFailure"] = [launch.group("post-tool")]
    hooks["SessionEnd"] = [launch.group("session-end")]
    server = {"type": "stdio", **launch.server(), "alwaysLoad": True}
    return {
        ".mcp.json": [JsonServer("mcpServers", server)],
        ".claude/settings.json": [Hooks(hooks)],
        ".claude/skills/yaad/SKILL.md": [SKILL],
    }


def _claude_approvals(_: Launch) -> tuple[str, Part]:
    return ".claude/settings.local.json", Allowances([f"mcp__yaad__{t}" for t in APPROVED_TOOLS])


def _cursor(launch: Launch) -> Layout:
    events = {
        "sessionStart": "session-start",
        "beforeSubmitPrompt": "prompt",
        "postToolUse": "post-tool",
        "postToolUseFailure": "post-tool",
        "stop": "stop",
        "sessionEnd": "session-end",
    }
    hooks = {name: [launch.handler(event)] for name, event in events.items()}
    server = {"type": "stdio", **launch.server("--project", "${workspaceFolder}")}
    return {
        ".cursor/mcp.json": [JsonServer("mcpServers", server)],
        ".cursor/hooks.json": [Hooks(hooks, {"version": 1})],
        ".cursor/rules/yaad.mdc": [RULE],
    }


def _codex(launch: Launch) -> Layout:
    hooks = {name: [launch.group(event)] for name, event in _EVENTS.items()}
    hooks["SessionEnd"] = [launch.group("session-end", 3)]  # the most that it allows
    return {
        ".codex/config.toml": [TomlServer(launch.server())],
        ".codex/hooks.json": [Hooks(hooks)],
        ".agents/skills/yaad/SKILL.md": [SKILL],
    }


def _codex_approvals(launch: Launch) -> tuple[str, Part]:
    """In the user's file, approvals with no server beside them would stop Codex everywhere else."""
    return ".codex/config.toml", TomlServer(launch.server(), APPROVED_TOOLS)


def _gemini(launch: Launch) -> Layout:
    events = {
        "SessionStart": "session-start",
        "BeforeAgent": "prompt",
        "AfterTool": "post-tool",
        "AfterAgent": "stop",
        "SessionEnd": "session-end",
    }
    timeout = SECONDS * 1000
    hooks = {name: [launch.group(event, timeout)] for name, event in events.items()}
    hooks["BeforeTool"] = [launch.group("subagent-start", timeout, actions="delegate")]
    return {
        ".gemini/settings.json": [JsonServer("mcpServers", launch.server()), Hooks(hooks)],
        ".gemini/skills/yaad/SKILL.md": [SKILL],
    }


def _gemini_approvals(_: Launch) -> tuple[Path, Part]:
    """It reads no policy from a project. The priority lets any other rule of the user's win."""
    home = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()).absolute()
    rule = f'mcpName = "yaad"\ntoolName = {json.dumps(APPROVED_TOOLS)}\ndecision = "allow"'
    policy = OwnFile(f"{_MADE}\n[[rule]]\n{rule}\npriority = 0\n", _MADE)
    return home / ".gemini/policies/yaad.toml", policy


def _vscode(launch: Launch) -> Layout:
    hooks = {name: [launch.handler(event)] for name, event in _EVENTS.items()}
    server = {"type": "stdio", **launch.server(), "cwd": "${workspaceFolder}"}
    return {
        ".vscode/mcp.json": [JsonServer("servers", server)],
        ".github/hooks/yaad.json": [Hooks(hooks)],
        ".github/skills/yaad/SKILL.md": [SKILL],
    }


def _claude_desktop(launch: Launch) -> Layout:
    import platformdirs

    folder = platformdirs.user_config_path("Claude", appauthor=False, roaming=True)
    server = launch.server("--project", str(launch.root))
    return {folder / "claude_desktop_config.json": [JsonServer("mcpServers", server)]}


HOSTS = {
    "claude": Host(
        _claude,
        "Start Claude Code here, trust the folder, and approve the yaad server when it asks.",
        ".claude/settings.json",
        programs=("claude",),
        traces=("~/.claude", ".claude"),
        approvals=_claude_approvals,
    ),
    "cursor": Host(
        _cursor,
        "Reload Cursor, and enable the yaad server in its MCP settings.",
        ".cursor/hooks.json",
        programs=("cursor", "cursor-agent"),
        traces=("~/.cursor", ".cursor"),
    ),
    "codex": Host(
        _codex,
        "Start Codex here, trust the project, and trust yaad's hooks in /hooks: it skips them until then.",
        ".codex/hooks.json",
        programs=("codex",),
        traces=("~/.codex", ".codex"),
        approvals=_codex_approvals,
        to_approve="Copy [mcp_servers.yaad] to ~/.codex/config.toml, and add a line to it for each: "
        'tools.update.approval_mode = "approve".',
    ),
    "gemini": Host(
        _gemini,
        "Start Gemini CLI here, and trust the folder and its hooks.",
        ".gemini/settings.json",
        programs=("gemini",),
        traces=("~/.gemini", ".gemini"),
        approvals=_gemini_approvals,
    ),
    "vscode": Host(
        _vscode,
        "Reload VS Code, and trust the yaad server when it asks.",
        ".github/hooks/yaad.json",
        programs=("code", "code-insiders"),
        traces=("~/.vscode", ".vscode/mcp.json"),
    ),
    "claude-desktop": Host(_claude_desktop, "Restart Claude Desktop. It serves this one project."),
}
