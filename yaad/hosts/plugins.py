"""The plugins for Claude Code and Codex and the extension for Gemini, in yaad's own repository.

`make plugins` writes them, from the parts that `yaad setup` uses.
"""

import json
from pathlib import Path

from yaad import __version__
from yaad.admin.host_setup.launch import Launch
from yaad.admin.host_setup.layouts import HOSTS
from yaad.admin.host_setup.parts import Hooks, JsonServer, OwnFile, TomlServer, written

_DESCRIPTION = (
    "Memory that knows the code. Needs the `yaad` command, and `yaad init` in the project."
)
_OWNER = {"name": "yaad"}
# Gemini installs only the root of a repository.
_MANIFESTS = {
    "claude": ("plugins/claude/", ".claude-plugin/plugin.json"),
    "codex": ("plugins/codex/", ".codex-plugin/plugin.json"),
    "gemini": ("", "gemini-extension.json"),
}


def plugin_files() -> dict[str, str]:
    """Each one's text, by its path."""
    files = {}
    for host, (folder, name) in _MANIFESTS.items():
        manifest: dict[str, object] = {"name": "yaad", "version": __version__}
        manifest["description"] = _DESCRIPTION
        for part in (p for parts in HOSTS[host].layout(Launch(host)).values() for p in parts):
            match part:
                case JsonServer() | TomlServer():
                    manifest["mcpServers"] = {"yaad": part.entry}
                case Hooks():
                    files[f"{folder}hooks/hooks.json"] = written([part])
                case OwnFile():
                    files[f"{folder}skills/yaad/SKILL.md"] = part.text.replace(f"{part.mark}\n", "")
        files[folder + name] = _json(manifest)
    for host, name in {"claude": ".claude-plugin", "codex": ".agents/plugins"}.items():
        plugin = {"name": "yaad", "source": f"./plugins/{host}", "description": _DESCRIPTION}
        market = {"name": "yaad", "owner": _OWNER, "plugins": [plugin]}
        files[f"{name}/marketplace.json"] = _json(market)
    return files


def _json(value: object) -> str:
    return json.dumps(value, indent=2) + "\n"


if __name__ == "__main__":
    for path, text in plugin_files().items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text, encoding="utf-8", newline="\n")
