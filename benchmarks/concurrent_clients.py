"""Many clients write to and read from one server at once. The tests run it briefly.

python benchmarks/concurrent_clients.py [--clients 16] [--seconds 60]
"""

import argparse
import itertools
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import httpx2

from yaad import Yaad


@dataclass
class Trial:
    """`written` maps each acknowledged memory's id to the text that it should end with."""

    written: dict = field(default_factory=dict)
    errors: list = field(default_factory=list)
    seconds: dict = field(default_factory=lambda: defaultdict(list))

    def lost(self, root):
        """The texts that are missing, doubled or unasked for, as the library sees the store."""
        with Yaad.open(root) as memory:
            stored = Counter((each.id, each.text) for each in memory.memories(status=None))
        wanted = Counter(self.written.items())
        return [text for _, text in (wanted - stored) + (stored - wanted)]


def run(url, token, clients, seconds):
    """Every client finishes at least one round."""
    trial, deadline = Trial(), time.monotonic() + seconds
    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(lambda name: _client(url, token, name, deadline, trial), range(clients)))
    return trial


def _client(url, token, name, deadline, trial):
    headers = {"Authorization": f"Bearer {token}"}
    http = httpx2.Client(base_url=f"{url}/yaad", headers=headers, timeout=120, trust_env=False)

    def call(what, method, path, body=None):
        start = time.perf_counter()
        reply = http.request(method, path, json=body)
        trial.seconds[what].append(time.perf_counter() - start)
        return reply.raise_for_status().json()

    with http:
        for number in itertools.count():
            word = f"c{name}n{number}"
            try:
                first, second = f"A client noted {word}", f"A client revised {word}"
                id = call("remember", "POST", "/remember", {"text": first})["memory"]["id"]
                trial.written[id] = first
                hits = call("recall", "POST", "/recall", {"query": word})["hits"]
                if id not in [hit["memory"]["id"] for hit in hits]:
                    trial.errors.append(f"{word} was not recalled")
                call("revise", "PATCH", f"/memories/{id}", {"text": second})
                trial.written[id] = second
                call("list", "GET", "/memories?limit=20")
            except httpx2.HTTPError as error:
                trial.errors.append(repr(error))
            if time.monotonic() > deadline:
                return


def reads_a_second(url, token, clients, seconds):
    headers, deadline = {"Authorization": f"Bearer {token}"}, time.monotonic() + seconds

    def read(name):
        with httpx2.Client(headers=headers, timeout=120, trust_env=False) as http:
            reads = 0
            while time.monotonic() < deadline:
                http.post(f"{url}/yaad/recall", json={"query": "client"}).raise_for_status()
                reads += 1
            return reads

    with ThreadPoolExecutor(clients) as pool:
        return sum(pool.map(read, range(clients))) / seconds


def _report(clients, seconds, folder):
    root = f"{folder}/{clients}"
    subprocess.run(["git", "init", "--quiet", root], check=True)
    command = [sys.executable, "-P", "-m", "yaad", "serve", "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as server:
        try:
            url, token = server.stdout.readline().strip().split("/#token=")
            start = time.monotonic()
            trial = run(url, token, clients, seconds)
            elapsed = time.monotonic() - start
            reads = {n: reads_a_second(url, token, n, seconds / 4) for n in {1, clients}}
        finally:
            server.send_signal(signal.SIGTERM)
    requests = sum(map(len, trial.seconds.values()))
    writes = len(trial.seconds["remember"]) + len(trial.seconds["revise"])
    print(f"{clients} at once: {requests} requests in {elapsed:.0f} s, {writes} of them writes")
    print(f"  {len(trial.errors)} errors {trial.errors[:3]}, {len(trial.lost(root))} lost")
    for what, times in trial.seconds.items():
        print(f"  {what}: median {statistics.median(times):.2f} s, longest {max(times):.2f} s")
    for readers, rate in sorted(reads.items()):
        print(f"  then {readers} that only recall: {rate:.0f} a second")
    return requests / elapsed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--seconds", type=float, default=60)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(YAAD_HOME=f"{folder}/home", YAAD_EMBEDDINGS_PROVIDER="none")
        alone = _report(1, given.seconds, folder)
        together = _report(given.clients, given.seconds, folder)
    print(f"Together they get {together / alone:.2f} times the requests a second of one alone")


if __name__ == "__main__":
    main()
