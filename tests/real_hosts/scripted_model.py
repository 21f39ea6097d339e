"""`scripted_model.py STEPS REQUESTS COMMAND...` runs a host beside a model that follows a script.

A step is `{"text"}` or `{"tool", "input"}`. The requests that took one are saved. It refuses to
start unless loopback is the only network there is.
"""

import fcntl
import json
import socket
import struct
import subprocess
import sys
import threading
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = 8099
SECONDS = 150
CLOSING_SECONDS = 1  # no model ends its turn before a background hook's Python has started
SIOCSIFFLAGS, IFF_UP = 0x8914, 1


class Model(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "count" in self.path:
            return self.send("application/json", '{"input_tokens": 1, "totalTokens": 1}')
        step = {"text": "Done."}
        # A request with no tools is the host's own, as for a title.
        if any(each.get("tools") for each in [body, *body.get("input", ())]):
            self.server.requests.append(body)
            step = next(self.server.steps, step)
            if "text" in step:
                time.sleep(CLOSING_SECONDS)
        if "/models/" in self.path:
            events = [as_google(step)]
            if "stream" not in self.path:
                return self.send("application/json", json.dumps(events[0]))
        else:
            events = (as_anthropic if "/messages" in self.path else as_openai)(
                step, uuid.uuid4().hex
            )
        names = [f"event: {each['type']}\n" if "type" in each else "" for each in events]
        frames = (f"{n}data: {json.dumps(each)}\n\n" for n, each in zip(names, events, strict=True))
        return self.send("text/event-stream", "".join(frames))

    def send(self, kind, text):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())


def as_anthropic(step, id):
    if "tool" in step:
        block = {"type": "tool_use", "id": f"toolu_{id}", "name": step["tool"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step["text"]}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": id, "type": "message", "role": "assistant", "content": [], "usage": usage}
    reason = "tool_use" if "tool" in step else "end_turn"
    return [
        {"type": "message_start", "message": {**message, "model": "scripted"}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def as_openai(step, id):
    if "tool" in step:  # Codex's default model calls its tools from JavaScript
        code = f"text(await tools.{step['tool']}({json.dumps(step['input'])}))"
        item = {"type": "custom_tool_call", "call_id": id, "name": "exec", "input": code}
    else:
        content = [{"type": "output_text", "text": step["text"]}]
        item = {"type": "message", "role": "assistant", "id": id, "content": content}
    return [
        {"type": "response.created", "response": {"id": id}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": id}},
    ]


def as_google(step):
    call = {"functionCall": {"name": step.get("tool"), "args": step.get("input")}}
    content = {"role": "model", "parts": [call if "tool" in step else {"text": step["text"]}]}
    return {"candidates": [{"content": content, "finishReason": "STOP", "index": 0}]}


def main(steps, requests, *command):
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("Run this in a network namespace that has only loopback.")
    with socket.socket() as control:
        fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    with ThreadingHTTPServer(("127.0.0.1", PORT), Model) as server:
        server.steps, server.requests = iter(json.loads(steps)), []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        done = subprocess.run(command, stdin=subprocess.DEVNULL, timeout=SECONDS)
        Path(requests).write_text(json.dumps(server.requests))
    sys.exit(done.returncode)


if __name__ == "__main__":
    main(*sys.argv[1:])
