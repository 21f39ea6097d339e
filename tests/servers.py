"""Servers on the loopback address that stand in for the models' providers and for the model hub."""

import json
import threading
import zlib
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

MEANINGS = (("cat", "kitten", "feline"), ("car", "truck", "vehicle"), ("tea", "coffee", "drink"))


def meaning_of(text):
    """A toy model: an axis for each group of synonyms, and a little noise."""
    words = text.lower().split()
    noise = (1 + zlib.crc32(text.encode()) % 9) / 100
    return [*(3 * sum(word in group for word in words) for group in MEANINGS), noise]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def send(self, status, body, **headers):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        with suppress(OSError):  # the client may have given up
            self.send_response(status)
            for name, value in {"Content-Length": len(data), **headers}.items():
                self.send_header(name.replace("_", "-"), str(value))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(data)


class Provider(Handler):
    """Speaks as Ollama or as OpenAI, by the path; or as `server.answer(handler, texts)` does."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(
            {"path": self.path, "key": self.headers["Authorization"], **body}
        )
        (self.server.answer or Provider.embed)(self, body["input"])

    def do_GET(self):
        self.server.requests.append({"path": self.path, "key": self.headers["Authorization"]})
        self.send(404, {})

    def embed(self, texts, model=meaning_of):
        rows = list(map(model, texts))
        if self.path == "/api/embed":
            self.send(200, {"embeddings": rows})
        else:
            items = [{"index": index, "embedding": row} for index, row in enumerate(rows)]
            self.send(200, {"data": items[::-1]})


class Chat(Handler):
    """Streams `server.answer(handler, body)` as OpenAI, Anthropic or Ollama would, by the path.

    The answer is text or its pieces; or None, if it has sent a reply of its own.
    """

    ending = None  # why it stopped, if not of its own accord

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({"path": self.path, "headers": str(self.headers), **body})
        reply = self.server.answer(self, body)
        if reply is None:
            return
        frames = {
            "/v1/chat/completions": self.as_openai,
            "/v1/messages": self.as_anthropic,
            "/api/chat": self.as_ollama,
        }[self.path]
        with suppress(OSError):
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for frame in frames([reply] if isinstance(reply, str) else reply):
                self.wfile.write(frame.encode())

    def as_openai(self, pieces):
        def chunk(*choices):
            return (
                f"data: {json.dumps({'object': 'chat.completion.chunk', 'choices': choices})}\n\n"
            )

        yield chunk({"index": 0, "delta": {"role": "assistant"}})
        yield from (chunk({"index": 0, "delta": {"content": piece}}) for piece in pieces)
        reason = self.ending or "stop"
        yield chunk({"index": 0, "delta": {}, "finish_reason": reason})
        yield chunk() + "data: [DONE]\n\n"

    def as_anthropic(self, pieces):
        def event(type, **fields):
            return f"event: {type}\ndata: {json.dumps({'type': type, **fields})}\n\n"

        yield event("message_start", message={"role": "assistant", "content": []})
        yield event("content_block_start", index=0, content_block={"type": "text", "text": ""})
        for piece in pieces:
            yield event("content_block_delta", index=0, delta={"type": "text_delta", "text": piece})
        yield event("content_block_stop", index=0)
        reason = self.ending or "end_turn"
        yield event("message_delta", delta={"stop_reason": reason}, usage={"output_tokens": 1})
        yield event("message_stop")

    def as_ollama(self, pieces):
        def line(text, **fields):
            return json.dumps({"message": {"role": "assistant", "content": text}, **fields}) + "\n"

        yield from (line(piece, done=False) for piece in pieces)
        yield line("", done=True, done_reason=self.ending or "stop")


class Hub(Handler):
    """Lists the folder `server.answer` as the model acme/tiny, and gives its files for any model."""

    def do_GET(self):
        folder, commit = self.server.answer, "a" * 40
        self.server.requests.append(self.path)
        if self.path.partition("?")[0] == "/api/models/acme/tiny":
            files = [
                file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()
            ]
            self.send(200, {"id": "acme/tiny", "siblings": [{"rfilename": file} for file in files]})
        elif "/resolve/" in self.path:
            data = (folder / self.path.split("/", 5)[5]).read_bytes()
            self.send(200, data, ETag=sha256(data).hexdigest(), X_Repo_Commit=commit)
        else:
            self.send(404, {})

    do_HEAD = do_GET


@contextmanager
def serving(handler, answer=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.requests, server.answer, server.closing = [], answer, threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


def certificate(folder):
    """For localhost, and its key."""
    private, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=localhost")
    signed = (
        x509.CertificateBuilder(name, name, private.public_key(), 1, now, now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(private, hashes.SHA256())
    )
    cert, key, pem = folder / "cert.pem", folder / "key.pem", serialization.Encoding.PEM
    cert.write_bytes(signed.public_bytes(pem))
    unlocked = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    key.write_bytes(private.private_bytes(pem, *unlocked))
    return cert, key
