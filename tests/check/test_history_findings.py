"""What git's history has to say of a change: a fix that it undoes, and a file that it leaves out."""

import pytest

BUGGY = """\
def mean(values):
    total = sum(values)
    return total / len(values)


def median(values):
    values.sort()
    return values[len(values) // 2]
"""
FIXED = BUGGY.replace("/ len(values)\n", "/ max(len(values), 1)\n")


def said(findings):
    assert all(each.level == "warning" and each.memory is None for each in findings)
    return [(each.kind, each.path, each.line) for each in findings]


@pytest.mark.parametrize(
    ("message", "is_a_fix"),
    [
        ("Fix the mean of nothing", True),
        ("fix(stats): the mean of nothing", True),
        ("Guard the mean\n\nFixes #12", True),
        ("Simplify the mean", False),
        ("Fix lint", False),
        ('Revert "Fix the mean"', False),
    ],
)
def test_putting_back_what_a_fix_took_out_names_the_fix(repo, memory, message, is_a_fix):
    repo.commit({"stats.py": BUGGY})
    fix = repo.commit({"stats.py": FIXED}, message)
    repo.write({"stats.py": BUGGY})
    found = memory.check()
    assert said(found) == [("undone", "stats.py", 3)] * is_a_fix
    assert all(fix[:7] in f.message and message.split("\n")[0] in f.message for f in found)


@pytest.mark.parametrize(
    ("fixed", "changed", "line"),
    [
        (FIXED, "import os\n" + BUGGY.replace("total / len", "total/len"), 4),
        (BUGGY.replace("    values.sort()\n", ""), BUGGY, 7),
        (FIXED, FIXED + "\n\ndef share(total, values):\n    return total / len(values)\n", None),
        (FIXED, FIXED.replace("max(len(values), 1)", "(len(values) or 1)"), None),
        (BUGGY + "# Sorts.\n", BUGGY, None),
    ],
)
def test_only_the_very_lines_in_their_place_count(repo, memory, fixed, changed, line):
    repo.commit({"stats.py": BUGGY})
    repo.commit({"stats.py": fixed}, "Fix a crash")
    repo.git("mv", "stats.py", "numbers.py")
    repo.commit()
    repo.write({"numbers.py": changed})
    assert said(memory.check()) == [("undone", "numbers.py", line)] * bool(line)


@pytest.mark.parametrize("is_indexed", [True, False])
def test_a_commit_is_checked_with_only_its_past(repo, memory, is_indexed):
    repo.commit({"stats.py": FIXED})
    repo.commit({"stats.py": BUGGY})
    repo.commit({"stats.py": FIXED}, "Fix the mean")
    repo.commit({"stats.py": BUGGY})
    if is_indexed:
        memory.index()
    assert memory.check(diff="HEAD~3..HEAD~2") == memory.check(diff="HEAD~2..HEAD~1") == []
    assert said(memory.check(diff="HEAD^..HEAD")) == [("undone", "stats.py", 3)]


def together(repo, times, *paths):
    for _ in range(times):
        count = repo.git("rev-list", "--all", "--count")
        repo.commit(dict.fromkeys(paths, f"version = {count}\n"))


def test_a_file_that_nearly_always_changes_with_these_is_missed(repo, memory):
    together(repo, 4, "schema.py", "schema.sql")
    repo.write({"schema.py": "version = 0.1\n"})
    assert memory.check() == []  # too few to be a habit
    together(repo, 3, "schema.py", "schema.sql")
    repo.write({"schema.py": "version = 0.2\n"})
    (found,) = memory.check()
    assert said([found]) == [("left_behind", "schema.sql", 1)]
    assert "with schema.py in 6 of that file's last 6 commits" in found.message
    repo.git("add", "schema.py")
    repo.write({"schema.sql": "version = 0.2\n"})
    assert memory.check() == [] and said(memory.check(staged=True)) == said([found])
    assert repo.yaad("check", "--staged").stdout.startswith("schema.sql:1: warning: left_behind")


def test_a_habit_is_one_way_and_ends_with_the_file(repo, memory):
    together(repo, 7, "version.py", "CHANGES")
    together(repo, 5, "CHANGES")
    repo.write({"CHANGES": "More\n"})
    assert memory.check() == []
    repo.commit({"CHANGES": None})
    repo.write({"version.py": "version = 0.1\n"})
    assert memory.check() == []
