"""Real git operations, under the real hook managers, and an interpreter that only logs its calls."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import Repo, eventually, require

from yaad.code import hooks
from yaad.code.git import Git

EVENTS = list(hooks.EVENTS)
PROGRAMS = Path(sys.executable).parent
THEIRS = "echo ran >> .git/theirs"


class Project:
    def __init__(self, repo, python):
        self.repo, self.python = repo, python
        self.common_dir = repo.root / repo.git("rev-parse", "--git-common-dir")

    def _ask(self, question):
        return question(Git(self.repo.root, self.repo.root / ".git"), self.common_dir)

    def install(self):
        return self._ask(hooks.install)

    def uninstall(self):
        self._ask(hooks.uninstall)
        assert not any(each.installed for each in self.status().values())

    def status(self):
        return {each.event: each for each in self._ask(hooks.status)}

    def script(self, path, text, mode=0o755):
        self.repo.write({path: text})
        (self.repo.root / path).chmod(mode)
        return self.repo.root / path

    def run(self, program, *arguments):
        require(program)
        done = subprocess.run([program, *arguments], cwd=self.repo.root, capture_output=True)
        assert done.returncode == 0, done

    def calls(self):
        return self.python.with_suffix(".log").read_text().split()

    def commit_reaches_yaad(self):
        self.python.with_suffix(".log").write_text("")
        # From a terminal: only then does lefthook give its commands one, and hang it up.
        ours, terminal = os.openpty()
        with open(ours), open(terminal):  # noqa: PTH123  (they are descriptors)
            streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
            commit = ["git", "commit", "--allow-empty", "--message", "Change"]
            subprocess.run(commit, cwd=self.repo.root, check=True, **streams)
            return eventually(lambda: "post-commit" in self.calls())

    def theirs(self):
        log = self.common_dir / "theirs"
        return log.read_text().split() if log.exists() else []

    def snapshot(self):
        """Everything that installing might touch, down to bytes, modes and links."""
        paths = [*self.common_dir.glob("hooks*"), *self.common_dir.glob("hooks*/*")]
        paths += [*self.common_dir.glob("info/*"), *self.common_dir.glob("yaad/*")]
        paths += [self.common_dir / "config"]
        paths += [path for path in self.repo.root.rglob("*") if ".git" not in path.parts]
        return {
            path: path.readlink()
            if path.is_symlink()
            else (path.stat().st_mode, path.is_file() and path.read_bytes())
            for path in paths
        }

    def check_round_trip(self):
        """Install, commit and uninstall. Returns the notes."""
        before, changes = self.snapshot(), self.repo.git("status", "--porcelain")
        installed, notes = self.install()
        once = self.snapshot()
        assert self.install()[0] == installed == EVENTS
        assert self.snapshot() == once
        assert all(each.installed for each in self.status().values())
        assert self.repo.git("status", "--porcelain") == changes
        assert self.commit_reaches_yaad()
        self.uninstall()
        assert self.snapshot() == before
        return notes


@pytest.fixture
def project(repo, tmp_path, monkeypatch):
    python = tmp_path / "it's a venv" / "python"
    python.parent.mkdir()
    # Like Python, it takes a moment to start.
    python.write_text('#!/bin/sh\nsleep 0.1\necho "$5" >> "$0.log"\n')
    python.chmod(0o755)
    python.with_suffix(".log").touch()
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setenv("PATH", f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}")
    repo.commit({"a.txt": "a\n"})
    return Project(repo, python)


@pytest.fixture
def without_lfs(monkeypatch):
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name: None if name == "git-lfs" else which(name))


def set_up_husky(project):
    project.run("husky")


def set_up_pre_commit(project):
    project.repo.write({".pre-commit-config.yaml": "repos: []\n"})
    project.run("pre-commit", "install", "--hook-type", "post-commit")


def set_up_lefthook(project):
    project.repo.write({"lefthook.yml": "post-commit:\n  commands:\n    own:\n      run: 'true'\n"})
    project.run("lefthook", "install")


def set_up_lfs(project):
    project.run("git-lfs", "install", "--local")


def test_with_no_hooks_or_no_folder_for_them(project, without_lfs):
    assert project.check_round_trip() == []
    shutil.rmtree(project.common_dir / "hooks")
    project.uninstall()
    assert project.install() == (EVENTS, [])
    assert project.commit_reaches_yaad()


@pytest.mark.parametrize(
    "script",
    [
        f"#!/bin/sh\n{THEIRS}\nexit 0\n",
        f"#!/usr/bin/env bash\nexec {THEIRS}",
        f"#!/bin/sh -eu\n{THEIRS}\n",
        f"#!/bin/sh\n# caf\xe9\r\n{THEIRS} #\r\n".encode("latin-1"),
        f"{THEIRS}\n",
        f"#!{sys.executable}\nopen('.git/theirs', 'a').write('ran')\n",
        f"#!/bin/sh\n'''exec' {sys.executable} \"$0\"\n'''\nopen('.git/theirs', 'a').write('ran')\n",
    ],
    ids=["exit", "exec", "strict", "crlf", "no shebang", "python", "polyglot"],
)
def test_an_existing_hook_still_runs(project, script):
    project.script(".git/hooks/post-commit", script, 0o750)
    project.check_round_trip()
    assert project.theirs() == ["ran"]


@pytest.mark.parametrize(
    ("script", "mode"),
    [(f"#!/bin/sh\n{THEIRS}\n", 0o644), (f"#!/bin/sh\r\n{THEIRS}\r\n", 0o755), ("", 0o755)],
    ids=["disabled", "crlf shebang", "empty"],
)
def test_a_hook_that_did_not_run_does_not_start_to(project, script, mode):
    project.script(".git/hooks/post-commit", script, mode)
    project.check_round_trip()
    assert project.theirs() == []


@pytest.mark.parametrize("target", ["../../tools/dispatch", "dispatch", "post-merge"])
def test_a_linked_hook_keeps_its_name_and_its_neighbours(project, target):
    project.script(".git/hooks/library", 'basename "$0" >> .git/theirs\n')
    project.script(f".git/hooks/{target}", '#!/bin/sh\n. "$(dirname "$0")/library"\n')
    project.repo.commit()
    (project.common_dir / "hooks/post-commit").symlink_to(target)
    (note,) = project.check_round_trip()
    assert "still runs" in note
    assert project.theirs() == ["post-commit"]


def test_a_hook_that_was_moved_keeps_its_input_and_exit_code(project):
    project.script(".git/hooks/post-rewrite", 'echo "$1" $(wc -w) > .git/theirs\n')
    project.script(".git/hooks/post-checkout", "exit 3\n")
    project.install()
    project.repo.git("commit", "--amend", "--message", "Reworded")
    assert project.theirs() == ["amend", "2"]
    with pytest.raises(AssertionError):
        project.repo.git("checkout", "-b", "other")


def test_what_was_added_to_yaads_file_survives_uninstalling(project):
    project.install()
    with (project.common_dir / "hooks/post-commit").open("a") as hook:
        hook.write(f"{THEIRS}\n")
    project.uninstall()
    project.repo.commit()
    assert (project.theirs(), project.calls()) == (["ran"], [])


@pytest.mark.parametrize("set_up", [set_up_husky, set_up_pre_commit, set_up_lefthook, set_up_lfs])
def test_a_manager_that_came_first(project, set_up):
    set_up(project)
    assert project.check_round_trip() == []


@pytest.mark.parametrize(
    ("set_up", "survives"),
    [(set_up_husky, False), (set_up_pre_commit, True), (set_up_lefthook, False)],
)
def test_a_manager_that_comes_later(project, set_up, survives):
    project.script(".git/hooks/post-commit", THEIRS)
    project.install()
    set_up(project)
    found = project.status()["post-commit"]
    assert (found.installed, "no longer runs. Run `yaad init`" in found.note) == (
        survives,
        not survives,
    )
    project.install()
    assert project.commit_reaches_yaad()
    project.uninstall()
    left = [state[1] or b"" for state in project.snapshot().values()]
    assert THEIRS.encode() in left
    # The managers name their own programs, which may lie in a folder called yaad.
    assert not any(b"yaad" in each.replace(os.fsencode(sys.prefix), b"") for each in left)


@pytest.mark.parametrize("is_lfs_first", [True, False])
def test_git_lfs_installs_and_updates_beside_yaad(project, is_lfs_first):
    for step in [set_up_lfs, Project.install][:: 1 if is_lfs_first else -1]:
        step(project)
    project.run("git-lfs", "update")
    project.run("git-lfs", "track", "--lockable", "*.bin")
    project.repo.commit({"big.bin": "data"})
    assert not (project.repo.root / "big.bin").stat().st_mode & 0o200  # its post-commit did that
    assert project.commit_reaches_yaad()
    project.uninstall()
    left = project.snapshot()
    project.run("git-lfs", "update", "--force")
    assert project.snapshot() == left


def test_where_git_lfs_is_installed_but_unused_nothing_of_it_stays(project):
    require("git-lfs")
    assert project.check_round_trip() == []


def test_hooks_that_were_made_ready_for_git_lfs_are_mended_once_it_is_gone(project, request):
    require("git-lfs")
    project.install()
    request.getfixturevalue("without_lfs")
    assert "git-lfs is gone" in project.status()["post-commit"].note
    project.install()
    assert b"lfs" not in (project.common_dir / "hooks/post-commit").read_bytes()


def test_yaad_outlives_a_reinstall_of_husky(project):
    set_up_husky(project)
    project.install()
    set_up_husky(project)
    assert project.commit_reaches_yaad()


def test_a_tracked_husky_script_is_left_alone_until_the_user_adds_the_line(project):
    project.repo.commit({".husky/post-commit": THEIRS})
    set_up_husky(project)
    (note,) = project.check_round_trip()
    assert project.theirs() == ["ran"]
    assert note.endswith(hooks.command("post-commit"))
    project.repo.commit({".husky/post-commit": hooks.command("post-commit")})
    assert project.install() == (EVENTS, [])
    set_up_husky(project)
    assert project.commit_reaches_yaad()


def test_a_tracked_script_of_husky_8_gains_a_line_that_is_safe_to_commit(project):
    project.repo.write({".husky/_/.gitignore": "*", ".husky/_/husky.sh": ""})
    hook = project.script(".husky/post-commit", f"#!/usr/bin/env sh\n{THEIRS}\n")
    project.repo.commit()
    project.repo.git("config", "core.hooksPath", ".husky")
    installed, (note,) = project.install()
    assert (installed, "safe to commit" in note) == (EVENTS, True)
    assert project.repo.git("status", "--porcelain") == "M .husky/post-commit"
    assert "venv" not in hook.read_text()
    assert project.commit_reaches_yaad()
    project.uninstall()
    assert project.repo.git("status", "--porcelain") == ""


def test_lefthooks_local_settings_are_kept(project):
    set_up_lefthook(project)
    project.repo.write({"lefthook-local.yml": "# Mine\n---\ncolors: false"})
    project.check_round_trip()
    project.install()
    assert (project.repo.root / "lefthook-local.yml").read_text().startswith("# Mine\n---\n")
    project.repo.write({"lefthook-local.yml": "post-commit:\n  parallel: true\n"})
    installed, (note,) = project.install()
    assert installed == EVENTS[1:]
    assert note.startswith("Add a command to post-commit")


@pytest.mark.parametrize("folder", [".githooks", "../everyones-hooks"])
def test_a_foreign_hooks_path_gets_advice_that_works(project, folder):
    project.script(f"{folder}/post-commit", "#!/bin/sh\n")
    project.repo.git("config", "core.hooksPath", folder)
    installed, notes = project.install()
    assert (installed, (project.repo.root / folder / "post-commit").read_text()) == (
        [],
        "#!/bin/sh\n",
    )
    assert project.status()["post-commit"].note == notes[0]
    project.script(f"{folder}/post-commit", f"#!/bin/sh\n{notes[0].partition('there: ')[2]}\n")
    assert project.status()["post-commit"].installed
    assert project.commit_reaches_yaad()


def test_a_link_that_came_with_a_clone_is_not_written_through(project, tmp_path):
    set_up_husky(project)
    outside = tmp_path / "profile"
    outside.write_text("true\n")
    (project.repo.root / ".husky/post-commit").symlink_to(outside)
    project.install()
    assert outside.read_text() == "true\n"


def test_worktrees_share_the_hooks_and_uninstalling_clears_them_all(project, tmp_path):
    project.repo.git("worktree", "add", str(tmp_path / "other"))
    other = Project(Repo(tmp_path / "other"), project.python)
    project.install()
    assert other.commit_reaches_yaad()
    set_up_husky(other)
    other.install()
    project.uninstall()
    assert not Path(other.repo.root, ".husky/post-commit").exists()


@pytest.mark.parametrize("style", [["--merge"], ["--apply"], ["--interactive", "--autosquash"]])
def test_a_long_rebase_updates_when_it_starts_and_when_it_ends(project, style, monkeypatch):
    monkeypatch.setenv("GIT_SEQUENCE_EDITOR", "true")
    project.repo.git("checkout", "-b", "topic")
    for number in range(50):
        project.repo.commit({"b.txt": str(number)}, "fixup! Begin" if number else "Begin")
    project.repo.git("checkout", "main")
    project.repo.commit({"a.txt": "b\n"})
    project.repo.git("checkout", "topic")
    project.install()
    project.repo.git("rebase", *style, "main")
    eventually(lambda: len(project.calls()) >= 2)
    assert sorted(project.calls()) == ["post-checkout", "post-rewrite"]


def test_a_commit_does_not_wait_for_yaad(project):
    wait = 'until [ -e "$0.go" ]; do sleep 0.1; done'
    project.python.write_text(f'#!/bin/sh\n{wait}\necho "$5" >> "$0.log"\n')
    project.install()
    project.repo.commit()
    project.python.with_suffix(".go").touch()
    assert eventually(project.calls) == ["post-commit"]


@pytest.mark.parametrize("lost", ["interpreter", "launcher"])
def test_without_yaad_git_is_silent_and_the_status_gives_the_remedy(project, lost):
    project.install()
    shutil.rmtree(project.python.parent if lost == "interpreter" else project.common_dir / "yaad")
    for arguments in (["commit", "--allow-empty", "-m", "Change"], ["checkout", "-b", "other"]):
        done = subprocess.run(["git", *arguments, "-q"], cwd=project.repo.root, capture_output=True)
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert all(not s.installed and "yaad init" in s.note for s in project.status().values())
