"""Run by speed.py inside kuzu-memory's own environment: fills its store, and times its library."""

import json
import os
import sys
import time
from pathlib import Path
from statistics import median

from kuzu_memory import KuzuMemory

SECONDS_TO_FILL = 120

store, job = Path(sys.argv[1]), json.load(sys.stdin)
count = store.with_name("count")
with KuzuMemory(store, enable_git_sync=False, auto_sync=False) as memory:
    if not count.exists():
        stored, deadline = 0, time.monotonic() + SECONDS_TO_FILL
        while stored < len(job["texts"]) and time.monotonic() < deadline:
            memory.remember(job["texts"][stored])
            stored += 1
        count.write_text(str(stored))
    times = []
    for query in job["queries"]:
        start = time.perf_counter()
        memory.attach_memories(query)
        times.append(time.perf_counter() - start)
print(json.dumps({"stored": int(count.read_text()), "recall": 1000 * median(times)}), flush=True)
os._exit(0)  # its background thread can deadlock, and Python would wait for it
