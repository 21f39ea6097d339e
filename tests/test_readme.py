"""The README's examples run as they are written."""

import re
import shlex
from pathlib import Path

README = (Path(__file__).parent.parent / "README.md").read_text(encoding="utf-8")


def block(language):
    return re.search(rf"(?ms)^```{language}\n(.*?)^```", README)[1]


def without_ids(text):
    return re.sub(r"\b[0-9a-f]{7,8}\b|\(\w+,|just now|\d+ minutes? ago", "", text)


def test_the_transcript_prints_what_it_shows(shop, memory):
    printed = {}
    for line in re.findall(r"(?m)^\$ (.*)", block("console")):
        program, *arguments = shlex.split(line, comments=True)
        if program == "git":
            shop.edit("shop/client.py", "range(3)", "range(5)")
            shop.git(*arguments)
        elif program == "yaad":
            given = [memory.memories()[0].id if each == "8aa67ad4" else each for each in arguments]
            printed[arguments[0]] = shop.yaad(*given).stdout
    shown = block("console").split("$ yaad stale\n")[1].split("$ ")[0]
    assert (without_ids(printed["stale"]), memory.stale()) == (without_ids(shown), [])


def test_the_check_objects_as_it_shows(shop):
    commands, shown = re.findall(r"(?ms)^```console\n(.*?)^```", README)[1].split("$ yaad check\n")
    remember, echo = (shlex.split(line)[2:] for line in commands.splitlines())
    shop.yaad(*remember)
    shop.write({echo[-1]: (shop.root / echo[-1]).read_text() + echo[0]})
    assert without_ids(shop.yaad("check", code=1).stdout) == without_ids(shown)


def test_the_library_example_and_the_daily_commands_run(shop, monkeypatch, capsys):
    monkeypatch.chdir(shop.root)
    exec(block("python"), {})
    assert capsys.readouterr().out == "Retries live in the client fresh\n"
    for line in re.findall(r"(?m)^\| `yaad (?!serve)(.*?)` \|", README):
        done = shop.yaad(*shlex.split(line))
        assert done.stdout or done.stderr
