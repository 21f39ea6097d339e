"""Both kinds of error that redaction makes, and what it costs.

    python benchmarks/redaction.py [--errors] [FOLDER...]

Each line of a FOLDER's text files is taken to hold no secret.
"""

import argparse
import json
import random
import re
import statistics
import string
import subprocess
import sys
import time
from pathlib import Path

from yaad.text.redaction import Redactor

CASES = json.loads(Path(__file__).with_name("redaction_cases.json").read_text(encoding="utf-8"))
ALPHABETS = {
    "alnum": string.ascii_letters + string.digits,
    "base64": string.ascii_letters + string.digits + "+/",
    "hex": "0123456789abcdef",
    "lower": string.ascii_lowercase + string.digits,
    "upper": string.ascii_uppercase + string.digits,
    "digits": string.digits,
}
WORDS = "maple harbor violet falcon walnut copper meadow tundra".split()
LOADING = """import re, time, yaad; start = time.process_time()
from yaad.text.redaction import Redactor
loaded = time.process_time(); Redactor().text(%r); print(loaded - start, time.process_time() - loaded)"""


def password(chance):
    word, other = chance.sample(WORDS, 2)
    number, noise = chance.randrange(10, 9999), "".join(chance.choices(ALPHABETS["alnum"], k=8))
    shapes = [f"{word}{number}", f"{word.title()}{number}!", f"{word}_{other}{number}"]
    shapes += [
        f"{noise}7q",
        f"{noise[:4]}#7{noise[4:]}%",
        f"k2{noise[:3]}[{noise[3:6]}]{noise[6:]}",
    ]
    return chance.choice([*shapes, f"{word.title()}({number}){other}"])


def filled(template, chance):
    """The text, with a made-up secret for each `«kind»`, and those secrets."""
    secrets = []

    def make(slot):
        kind, _, length = slot[1].partition(" ")
        if length:
            secrets.append("".join(chance.choices(ALPHABETS[kind], k=int(length))))
        else:
            secrets.append(password(chance) if kind == "password" else chance.choice(WORDS))
        return secrets[-1]

    return re.sub("«(.+?)»", make, template), secrets


def leaks(templates, samples=20):
    """The samples in which five characters in a row of a secret are left."""
    found = []
    for template in templates:
        chance = random.Random(template)
        for _ in range(samples):
            text, secrets = filled(template, chance)
            clean = Redactor().text(text)
            pieces = (each[at : at + 5] for each in secrets for at in range(len(each) - 4))
            if any(piece in clean and piece not in template for piece in pieces):
                found.append(clean)
    return found


def spoiled(texts):
    return [f"{text}  →  {clean}" for text in texts if (clean := Redactor().text(text)) != text]


def lines_under(folder):
    kinds = (".md", ".rst", ".txt", ".py", ".js", ".ts", ".toml", ".yml", ".yaml")
    files = (file for file in sorted(folder.rglob("*")) if file.suffix in kinds)
    texts = (file.read_text(encoding="utf-8", errors="replace") for file in files)
    return [line for text in texts for line in text.splitlines() if line.strip()]


def loading(text):
    command = [sys.executable, "-P", "-c", LOADING % text]
    runs = [subprocess.check_output(command, text=True).split() for _ in range(21)]
    return [statistics.median(float(run[part]) for run in runs) * 1000 for part in (0, 1)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--errors", action="store_true", help="print each one")
    options = parser.parse_args()

    def report(what, errors, total):
        print(f"{what}: {len(errors)} of {total:,} ({len(errors) / total:.2%})")
        if options.errors:
            print(*(f"    {each!r}\n" for each in errors), sep="", end="")

    for part, cases in CASES.items():
        report(f"{part}, secrets left", leaks(cases["secret"]), len(cases["secret"]) * 20)
        report(f"{part}, notes spoiled", spoiled(cases["harmless"]), len(cases["harmless"]))
    for folder in options.folders:
        lines, start = lines_under(folder), time.process_time()
        report(f"{folder}, lines changed", spoiled(lines), len(lines))
        print(f"    {(time.process_time() - start) / len(lines) * 1e6:.0f} µs a line")
    for text in ("pytest -q tests/test_orders.py", "DB_PASSWORD=hunter22 make deploy"):
        print("import {:.1f} ms, then {:.1f} ms for {!r}".format(*loading(text), text))


if __name__ == "__main__":
    main()
