"""How a host is to run yaad."""

import re
from pathlib import Path

from yaad.model.frozen import Frozen
from yaad.model.hosts import HOST_TOOLS

SECONDS = 10  # for the host to wait; a hook gives up well before
_APOSTROPHES = "'‘’‚‛"  # to PowerShell, each ends a string


class Launch(Frozen):
    host: str
    program: tuple[str, ...] = ("yaad",)
    root: Path = Path()
    workspace: str | None = None

    def server(self, *options: str) -> dict[str, object]:
        command, *arguments = self._words("mcp", *options)
        return {"command": command, "args": arguments}

    def handler(self, event: str, timeout: int = SECONDS) -> dict[str, object]:
        words = " ".join(map(_quoted, self._words("hook", event, "--host", self.host)))
        # Where yaad is not installed, the host must see no error. PowerShell 5.1 has no `||`.
        return {"type": "command", "command": f"{words} ; exit 0", "timeout": timeout}

    def group(
        self, event: str, timeout: int = SECONDS, *, actions: str = "", waits: bool = True
    ) -> dict[str, object]:
        """For the tools that do one of these `actions`; after a tool, by default for all."""
        tools = HOST_TOOLS[self.host]
        wanted = actions.split() or (tools.values() if event == "post-tool" else ())
        matcher = "|".join(name for name, action in tools.items() if action in wanted)
        handler = self.handler(event, timeout) | ({} if waits else {"async": True})
        return {**({"matcher": matcher} if matcher else {}), "hooks": [handler]}

    def _words(self, *words: str) -> list[str]:
        workspace = [f"--workspace={self.workspace}"] if self.workspace else []
        return [*self.program, *words, *workspace]


def _quoted(word: str) -> str:
    """For sh and PowerShell alike. The second runs no command that begins with a quote."""

    def quote(found: re.Match[str]) -> str:
        mark = '"' if found[0][0] in _APOSTROPHES else "'"
        return f"{mark}{found[0]}{mark}"

    return re.sub(rf"[{_APOSTROPHES}]+|[^\w/=:.{_APOSTROPHES}-][^{_APOSTROPHES}]*", quote, word)
