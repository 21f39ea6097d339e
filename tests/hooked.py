"""An agent, as yaad's hooks see one: a host's payloads, sent to the hook in this process."""

import io
import json
import sys

from support import FIXTURES

from yaad.hosts.hook import run_hook

PAYLOADS = json.loads((FIXTURES / "hook_payloads.json").read_text())
HOSTS = [host for host in PAYLOADS if host != "about"]
EVENTS = {"start": "session-start", "subagent": "subagent-start", "end": "session-end"}
EVENTS |= {"prompt": "prompt", "stop": "stop"}
SESSION = "0b9e6c52-7d1f-4c3a-9a55-2f8e41d7b6a0"
PROMPT = "Make refunds wait for the nightly ledger export"
RETRIES = "send() tries each request 3 times"
CLIENT = "shop/client.py"


class Agent:
    def __init__(self, repo, monkeypatch, capfd):
        self.repo, self.monkeypatch, self.capfd = repo, monkeypatch, capfd
        self.host = "claude"

    def __call__(self, step, *options, **changes):
        """What the agent is told."""
        payload = self.payload(step, **changes)
        event = EVENTS.get(step, "post-tool")
        out, error = self.send(payload, event, "--host", self.host, *options)
        assert error == ""
        if not out:
            return ""
        reply = json.loads(out)
        return self._request(reply) if step == "stop" else self._context(reply, json.loads(payload))

    def runs(self, command, step="success", **changes):
        return self(step, tool_input={"command": command}, **changes)

    def refutes(self, **changes):
        """Edits the code that RETRIES speaks of."""
        self.repo.edit(CLIENT, "range(3)", "range(5)")
        return self("edit", **changes)

    def as_process(self, step, env=None, **changes):
        event, payload = EVENTS.get(step, "post-tool"), self.payload(step, **changes)
        return self.repo.yaad("hook", event, stdin=payload, env=env)

    def payload(self, step, session=SESSION, **changes):
        text = json.dumps({**PAYLOADS[self.host]["common"], **PAYLOADS[self.host][step], **changes})
        values = {
            "ROOT": self.repo.root,
            "SESSION": session,
            "PROMPT": PROMPT,
            "FIXTURES": FIXTURES,
        }
        for name, value in values.items():
            text = text.replace(f"${name}", str(value))
        return text

    def send(self, data, *arguments):
        self.monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data.encode())))
        run_hook(list(arguments))
        return self.capfd.readouterr()

    def _request(self, reply):
        if self.host == "cursor":
            return reply["followup_message"]
        reply = reply["hookSpecificOutput"] if self.host == "vscode" else reply
        assert reply["decision"] == ("deny" if self.host == "gemini" else "block")
        return reply["reason"]

    def _context(self, reply, sent):
        if self.host == "cursor":
            assert list(reply) == ["additional_context"]
            return reply["additional_context"]
        output = reply["hookSpecificOutput"]
        name = sent.get("hook_event_name") or sent["hookEventName"]
        if name == "BeforeTool":
            context = output["tool_input"]["prompt"]
            assert output.pop("tool_input") == sent["tool_input"] | {"prompt": context}
        else:
            context = output.pop("additionalContext")
        assert reply == {"hookSpecificOutput": {"hookEventName": name}}
        assert context.startswith("<yaad-memory>") and len(context) < 9500
        return context
