import pytest
from support import texts

from yaad.exchange.importers.rule_text import rules_in

BANS = [
    "## Limits\n\n**Never**\n- X\n",
    "## Never do\n\n### Git\n\n- X\n",
    "Never do what follows.\n\n- X\n",
    "Never do such things.\n\nEach has cost us a day.\n\n- X\n",
    "Never use these:\n\n| Name | For |\n|---|---|\n| X | dates |\n",
    "| Do | Never |\n|---|---|\n| | X |\n",
    "| Act | Why |\n|---|---|\n| **Never** | |\n| X | risk |\n",
    "**Always**\n- Run the suite\n**Never**\n- X\n",
    "Always:\n- Run the suite\nNever:\n- Skip it\n- X\n",
    "**Never**\n\nSkip the suite.\n\nX in any branch.\n",
    "**Never**\n\nIn git:\n- Rebase\n\nIn CI:\n- X\n",
    "**Never**\n\n**Git**\n- Rebase\n\n**CI**\n- X\n",
    "**Never**\n\nThey cause outages.\n\n- X\n\n**Always**\n- Run the suite\n",
    "Never:\n- Rebase\n\nAlso:\n- X\n",
    "## Git\n\nNever do any of the following:\n\n### Tags\n- Move one\n\n### Branches\n- X\n",
    "- Always:\n- Run the suite\n- **Never:**\n- X\n",
    "- Never\n  - Rebase\n  - X\n",
    "<never>\n- Rebase\n\n## Git\n\n- X\n</never>\n\n- Run the suite\n",
    "<rules>\n  <never_do>\n    - X\n  </never_do>\n  - Run the suite\n</rules>\n",
    '<rule kind="never">\nX\n</rule>\n',
    "<details>\n<summary>Never</summary>\n\n- X\n\n</details>\n\nRun the suite.\n",
    "# Rules that Claude must never follow\n\n- X\n",
    "## Never-do rules\n\n1. Rebase\n2. X\n",
    "> **Never**\n> - X\n",
    "- Rebase\n- X\n\nNever do any of the above.\n",
    "Never run:\n\n```sh\nrm -r\n```\n\nor\n\n```sh\nX\n```\n",
    "```sh\nX\n```\n\nNever do this.\n",
    "Never\n=====\n\n* X\n\n---\n\n* X again\n",
    f"Never do them, {'for a reason that is long, ' * 9}at all.\n\n- Rebase\n- X\n",
]


@pytest.mark.parametrize("text", BANS)
def test_a_ban_stays_a_ban_and_an_order_an_order(text):
    rules = [rule.text for rule in rules_in(text)]
    banned = [each for each in rules if "X" in each]
    assert banned and all("never" in each.lower() for each in banned)
    assert not any("never" in each.lower() for each in rules if "Run the suite" in each)


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (
            "## Never commit wheels\n\n## Tests\n\n- Run all",
            ["Never commit wheels", "Tests: Run all"],
        ),
        ("## Release\n\n1. Bump\n2. Tag", ["Release: 1. Bump\n2. Tag"]),
        (
            "<Tabs>\n  ```py\n  import os\n\n  os.sep\n  ```\n</Tabs>",
            ["```py\nimport os\n\nos.sep\n```"],
        ),
        ("**禁止**\n- 提交密钥", ["禁止: 提交密钥"]),
        ("Folgendes ist verboten.\n\n- Rebase", ["Folgendes ist verboten. Rebase"]),
        ("**Never**\n- Rebase\n\nWe use pnpm.", ["Never: Rebase", "We use pnpm."]),
        ("# Shop: a guide for agents\n\nUse tabs\n\nSign it", ["Use tabs", "Sign it"]),
    ],
)
def test_rules_stand_alone(text, rules):
    assert [rule.text for rule in rules_in(text)] == rules


def test_includes_are_followed_inside_the_project_and_pointers_are_no_rules(repo, memory, tmp_path):
    (tmp_path / "outside.md").write_text("- Not this project's")
    repo.commit(
        {
            "CLAUDE.md": "See @AGENTS.md\n\n@../outside.md\n\n@notes.md\n\n## Never\n\n@docs/bad.md",
            "AGENTS.md": "- Use tabs\n- Read [the guide](docs/guide.md) for details.",
            "docs/bad.md": "- Rebase main\n- @bad.md",
            ".gitignore": "notes.md",
        }
    )
    repo.write({"notes.md": "- A private note"})
    memory.import_from(repo.root / "CLAUDE.md")
    assert sorted(texts(memory.memories())) == ["Never: Rebase main", "Use tabs"]
    repo.write({"docs/bad.md": ""})
    assert memory.import_from(discover=True).retired == 1


def test_a_rule_keeps_the_condition_or_the_ban_in_its_front_matter(repo, memory):
    repo.write(
        {
            ".cursor/rules/a.mdc": "---\ndescription: A demo\nglobs:\nalwaysApply: false\n---\n- Skip CI",
            ".cursor/rules/b.mdc": "---\ndescription: What to avoid\nalwaysApply: true\n---\n- Globals",
            ".claude/rules/never-do.md": "- Rebase main",
        }
    )
    memory.import_from(discover=True)
    assert sorted(texts(memory.memories())) == [
        "Only on request (A demo): Skip CI",
        "What to avoid: Globals",
        "never do: Rebase main",
    ]


def test_a_file_in_conflict_is_refused_and_retires_nothing(repo, memory):
    conflict = "<<<<<<< HEAD\n- Use tabs\n=======\n- Use spaces\n>>>>>>> theirs\n"
    repo.write({"AGENTS.md": "- Sign commits", "CLAUDE.md": f"Resolve:\n```\n{conflict}```"})
    assert memory.import_from(discover=True).added == 2
    repo.write({"AGENTS.md": conflict})
    done = memory.import_from(discover=True)
    assert (done.added, done.retired) == (0, 0)
    assert done.errors[0].startswith("AGENTS.md: It has conflict markers")


def test_a_wikilink_finds_a_note_by_its_title_or_alias(repo, memory):
    repo.write(
        {
            "notes/a.md": "See [[rolling back]] and [[Ship]]",
            "notes/2024-1.md": "# Rolling Back\n\nRestore the tag",
            "notes/2024-2.md": "---\naliases: [Ship]\n---\nPush the tag",
        }
    )
    memory.import_from(repo.root / "notes")
    note = next(each for each in memory.memories() if "See" in each.text)
    assert sum(link.relation == "relates_to" for link in memory.subgraph(note.id).links) == 2


@pytest.mark.parametrize(
    ("name", "saved", "text"),
    [
        ("note.md", "#\xa0Deploying \n\nDrain first", "Deploying\n\nDrain first"),
        ("AGENTS.md", "Run: \n```sh \nmake \n``` \n", "Run:\n```sh\nmake\n```"),
    ],
)
def test_spaces_that_nobody_sees_change_no_title_or_code(repo, memory, name, saved, text):
    repo.write({name: saved})
    memory.import_from(repo.root / name)
    assert texts(memory.memories()) == [text]
