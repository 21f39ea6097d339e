"""Where each host keeps its settings, and in what shape."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from yaad.admin.host_setup.parts import Guidance, Hooks, JsonServer, Part, TomlServer
from yaad.model.hosts import EVENT_NAMES, HOST_TOOLS

Layout = list[tuple[str | Path, list[Part]]]

_SECONDS = 10  # for the host to wait; a hook gives up well before
_ABOUT = (
    "description: This project's memory. Use before choosing a design or changing unfamiliar code, "
    "and after a decision, a correction from the user, or finding the cause of a bug."
)
_SKILL = Guidance(f"name: yaad\n{_ABOUT}")
_EVENTS = {name: event for event, name in EVENT_NAMES.items()}


@dataclass(frozen=True)
class Launch:
    """How `host` is to run yaad."""

    host: str
    program: list[str]
    root: Path
    workspace: str | None

    def server(self, *options: str) -> dict[str, object]:
        command, *arguments = self._words("mcp", *options)
        return {"command": command, "args": arguments}

    def handler(self, event: str, timeout: int = _SECONDS) -> dict[str, object]:
        # Where yaad is not installed, as on a teammate's machine, the host must see no error.
        command = f"{shlex.join(self._words('hook', event, '--host', self.host))} || exit 0"
        return {"type": "command", "command": command, "timeout": timeout}

    def group(self, event: str, timeout: int = _SECONDS) -> dict[str, object]:
        matcher = {"matcher": "|".join(HOST_TOOLS[self.host])} if event == "post-tool" else {}
        return {**matcher, "hooks": [self.handler(event, timeout)]}

    def _words(self, *words: str) -> list[str]:
        workspace = [f"--workspace={self.workspace}"] if self.workspace else []
        return [*self.program, *words, *workspace]


def _claude(launch: Launch) -> Layout:
    events = _EVENTS | {"PostToolUseFailure": "post-tool", "SessionEnd": "session-end"}
    hooks = {name: launch.group(event) for name, event in events.items()}
    server = {"type": "stdio", **launch.server(), "alwaysLoad": True}
    return [
        (".mcp.json", [JsonServer("mcpServers", server)]),
        (".claude/settings.json", [Hooks(hooks)]),
        (".claude/skills/yaad/SKILL.md", [_SKILL]),
    ]


def _cursor(launch: Launch) -> Layout:
    hooks = {
        "sessionStart": launch.handler("session-start"),
        "beforeSubmitPrompt": launch.handler("prompt"),
        "postToolUse": launch.handler("post-tool"),
        "postToolUseFailure": launch.handler("post-tool"),
        "sessionEnd": launch.handler("session-end"),
    }
    server = {"type": "stdio", **launch.server("--project", "${workspaceFolder}")}
    return [
        (".cursor/mcp.json", [JsonServer("mcpServers", server)]),
        (".cursor/hooks.json", [Hooks(hooks, {"version": 1})]),
        (".cursor/rules/yaad.mdc", [Guidance(f"{_ABOUT}\nalwaysApply: true")]),
    ]


def _codex(launch: Launch) -> Layout:
    hooks = {name: launch.group(event) for name, event in _EVENTS.items()}
    hooks["SessionEnd"] = launch.group("session-end", 3)  # the most that it allows
    return [
        (".codex/config.toml", [TomlServer(launch.server())]),
        (".codex/hooks.json", [Hooks(hooks)]),
        (".agents/skills/yaad/SKILL.md", [_SKILL]),
    ]


def _gemini(launch: Launch) -> Layout:
    events = {
        "SessionStart": "session-start",
        "BeforeAgent": "prompt",
        "AfterTool": "post-tool",
        "SessionEnd": "session-end",
    }
    hooks = {name: launch.group(event, _SECONDS * 1000) for name, event in events.items()}
    return [
        (".gemini/settings.json", [JsonServer("mcpServers", launch.server()), Hooks(hooks)]),
        (".gemini/skills/yaad/SKILL.md", [_SKILL]),
    ]


def _vscode(launch: Launch) -> Layout:
    hooks = {name: launch.handler(event) for name, event in _EVENTS.items()}
    server = {"type": "stdio", **launch.server(), "cwd": "${workspaceFolder}"}
    return [
        (".vscode/mcp.json", [JsonServer("servers", server)]),
        (".github/hooks/yaad.json", [Hooks(hooks)]),
        (".github/skills/yaad/SKILL.md", [_SKILL]),
    ]


def _claude_desktop(launch: Launch) -> Layout:
    import platformdirs

    folder = platformdirs.user_config_path("Claude", appauthor=False, roaming=True)
    server = launch.server("--project", str(launch.root))
    return [(folder / "claude_desktop_config.json", [JsonServer("mcpServers", server)])]


# Each with what is left for the user to do.
HOSTS: dict[str, tuple[Callable[[Launch], Layout], str]] = {
    "claude": (_claude, "Start Claude Code here, and approve the yaad server when it asks."),
    "cursor": (_cursor, "Reload Cursor, and enable the yaad server in its MCP settings."),
    "codex": (_codex, "Start Codex here, trust the project, and trust the new hooks in /hooks."),
    "gemini": (_gemini, "Start Gemini CLI here, and trust the folder and its hooks."),
    "vscode": (_vscode, "Reload VS Code, and trust the yaad server when it asks."),
    "claude-desktop": (_claude_desktop, "Restart Claude Desktop. It serves this one project."),
}
