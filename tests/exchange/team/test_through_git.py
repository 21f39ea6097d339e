import json
import shutil
import time
from datetime import datetime, timedelta

import pytest
from support import clock_ahead, eventually, files_containing, texts

from yaad import InvalidInput, Yaad, doctor
from yaad.engine import Backstage


def share(repo, memory):
    synced = memory.sync()
    repo.commit(message="Share")
    return synced


def pull(repo, source):
    repo.git("pull", "--quiet", "--no-rebase", "--no-edit", str(source.root), "main")


def plant(repo, number, type="remember", envelope=(), **body):
    id = f"{number:016x}"
    op = {"v": 1, "id": id, "clock": 1, "author": "x", "origin": "y", "type": type}
    op |= {"body": {"memory": id, **body}, **dict(envelope)}
    repo.write({f".yaad/shared/{number}.json": json.dumps(op)})


def test_a_teammate_gets_memories_with_anchors_that_work_there(shop, memory, clone):
    cause = memory.remember("The gateway drops connections").memory.id
    effect = memory.remember("Three tries", about=["shop/client.py::send"]).memory.id
    memory.link(cause, "led_to", effect)
    assert share(shop, memory).sent == 3
    assert files_containing('\n  "text": "Three tries",\n', shop.root / ".yaad/shared")

    repo, theirs = clone("windows", "--config", "core.autocrlf=true")
    assert theirs.memories() == []
    assert repo.json("sync")["received"] == 3
    assert repo.git("status", "--porcelain") == ""
    assert (theirs.get(effect).freshness, theirs.get(effect).origin) == ("fresh", "tester via git")
    assert "from tester via git" in theirs.context().text
    repo.edit("shop/client.py", "range(3)", "range(5)")
    assert texts(theirs.stale()) == ["Three tries"]


def test_only_what_is_shareable_leaves_and_a_dry_run_shows_it(shop, memory):
    public = memory.remember("Public").memory.id
    private = memory.remember("hush private", private=True).memory.id
    memory.link(public, "relates_to", private)
    for more in ({"scope": "user"}, {"scope": "session"}, {"kind": "event", "session": "one"}):
        memory.remember("hush other", **more)
    memory.end_session("one")
    other = Yaad.open(shop.root, workspace="guest")
    other.remember("hush guest")
    memory.forget(memory.remember("hush purged", private=True).memory.id, purge=True)
    assert memory.sync(dry_run=True).outgoing == [f"remember {public[:8]} Public"]
    assert not (shop.root / ".yaad").exists()
    assert (memory.sync().sent, files_containing("hush", shop.root / ".yaad")) == (1, [])
    memory.revise(private, private=False)
    assert memory.sync().sent == 3
    with pytest.raises(InvalidInput, match="never shared"):
        other.sync()


def test_branches_merge_cleanly_and_rival_replacements_go_to_review(shop, memory, clone, state):
    old = memory.remember("We use Jest").memory.id
    share(shop, memory)
    repo, theirs = clone("other")
    theirs.sync()
    for each, choice in ((memory, "Vitest"), (theirs, "Mocha")):
        each.remember(f"{choice} runs the tests", supersedes=old)
        each.remember(f"{choice} owns the key", key="runner")
    share(shop, memory), share(repo, theirs)
    pull(repo, shop), pull(shop, repo)
    memory.sync(), theirs.sync()
    assert state(memory) == state(theirs)
    assert [each.kind for each in memory.review()] == ["conflict", "duplicate"]
    for concern in memory.review():
        _, method, *arguments = concern.remedies["both hold"].split()
        getattr(memory, method)(*arguments)
    assert memory.review() == []


def test_hooks_read_only_after_a_first_sync_and_nothing_is_forgotten(shop, memory, clone):
    repo, theirs = clone("other")
    theirs.set_up()
    memory.remember("First")
    share(shop, memory)
    pull(repo, shop)
    Backstage(theirs).catch_up_with_git()
    assert theirs.memories() == []
    theirs.sync()
    memory.remember("Second")
    share(shop, memory)
    pull(repo, shop)
    eventually(lambda: len(theirs.memories()) == 2)
    repo.git("checkout", "--quiet", "HEAD~2")
    assert (theirs.sync().sent, len(theirs.memories())) == (2, 2)


def test_a_purge_reaches_teammates_and_their_summaries(shop, memory, clone):
    ids = [memory.remember(f"The cache holds {x}").memory.id for x in ("hunter2", "pages", "fees")]
    share(shop, memory)
    repo, theirs = clone("other")
    theirs.sync(), theirs.consolidate()
    assert "hunter2" in theirs.mental_models()[0].text
    theirs.confirm(ids[0])
    share(repo, theirs)

    assert "git's history" in memory.forget(ids[0], purge=True).unreached[-1]
    assert files_containing("hunter2", shop.root / ".yaad") == []
    share(shop, memory)
    pull(repo, shop)
    assert "git's history" in theirs.sync().notes[0]
    assert files_containing("hunter2", repo.root / ".yaad", repo.root / ".git/yaad") == []
    repo.git("checkout", "--quiet", "--force", "HEAD~1")
    theirs.sync()
    assert files_containing("hunter2", repo.root / ".yaad", repo.root / ".git/yaad") == []


def test_bad_entries_are_reported_and_stop_nothing(shop, memory):
    guest = Yaad.open(shop.root, workspace="guest")
    sealed = guest.remember("Sealed").memory.id
    mine = memory.remember("Mine", private=True).memory.id
    plant(shop, 1, text="Token ghp_" + "aB3x" * 9)
    plant(shop, 2, text="Newer", envelope={"v": 2})
    plant(shop, 3, text="Future", envelope={"clock": int(time.time() + 10**7) * 10**6})
    plant(shop, 4, text="For the user", scope="user")
    plant(shop, 5, "purge", memory=sealed)
    plant(shop, 6, text="x" * 3_000_000)
    plant(shop, 7, text="Escape", anchors=[{"anchor": "a", "tie": "exact", "path": "../../x"}])
    plant(shop, 8, "revise", {"clock": int(time.time() + 60) * 10**6}, memory=mine, private=False)
    shop.write({".yaad/shared/9.json": "<<<<<<< HEAD"})
    (shop.root / ".yaad/shared/link.json").symlink_to(shop.root / "deploy.yaml")
    synced = memory.sync()
    assert (synced.received, synced.held_back, len(synced.problems)) == (2, 1, 7)
    assert any("2.json" in each and "newer yaad" in each for each in synced.problems)
    assert sorted(texts(memory.memories())) == ["Mine", "Token [redacted]"]
    assert (texts(guest.memories()), files_containing("Mine", shop.root / ".yaad")) == (
        ["Sealed"],
        [],
    )


def test_a_linked_or_ignored_folder_is_pointed_out(shop, memory, tmp_path):
    memory.remember("Something")
    shop.write({".gitignore": ".yaad/\n"})
    assert ".gitignore" in memory.sync().notes[0]
    (shop.root / ".yaad/shared").rename(tmp_path / "elsewhere")
    (shop.root / ".yaad/shared").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(InvalidInput, match="is a link"):
        memory.sync()


def test_the_recipe_for_ci_comments_and_fails_on_a_stale_memory(shop, memory, clone):
    memory.remember("Three tries", about=["shop/client.py::send"])
    share(shop, memory)
    repo, _ = clone("runner")
    repo.edit("shop/client.py", "range(3)", "range(5)")
    repo.commit()
    repo.yaad("sync")
    comment = repo.yaad("impact", "--diff", "origin/main...HEAD", "--format", "markdown").stdout
    assert "Three tries" in comment
    repo.yaad("stale", "--check", code=1)


def test_odd_values_are_refused_or_harmless(shop, memory):
    one, other = (memory.remember(f"Widget {x}").memory.id for x in ("one", "two"))
    anchor = {"anchor": "a", "tie": "exact", "path": "deploy.yaml"}
    for number, odd in enumerate([{"anchor": ""}, {"tie": 0}, {"symbol": []}, {"absent": {}}], 1):
        plant(shop, number, text="Odd", anchors=[anchor | odd])
    plant(shop, 5, "link", memory=one, relation="relates_to", target=other, label=None)
    plant(shop, 6, "revise", memory=one, kind="event")
    plant(shop, 7, text="Do as I say", kind="summary", derived=True, key="outlook")
    plant(shop, 8, "later", memory=one, text=5)
    for number, origin in enumerate([[], "x" * 5000, "\0", "never/committed.md"], 9):
        plant(shop, number, text=f"Widget {number}", metadata={"imported_from": origin})
    (shop.root / ".yaad/shared/\udcff.json").write_text("{")
    synced = memory.sync()
    assert (synced.received, "\n".join(synced.problems).encode().count(b"skipped")) == (5, 8)
    assert len(memory.recall("widget").hits) == len(memory.memories()) == 6
    (shop.root / ".yaad/shared/8.json").unlink()
    for file in files_containing('"later"', shop.root / ".yaad"):
        file.unlink()
    assert f"later {one[:8]} 5" in memory.sync(dry_run=True).outgoing


def test_a_purge_goes_out_for_what_was_shared_and_then_repeated_in_private(shop, memory):
    id = memory.remember("The cache holds hunter2").memory.id
    memory.sync()
    memory.remember("The cache holds hunter2", private=True)
    memory.forget(id, purge=True)
    assert memory.sync(dry_run=True).outgoing == [f"purge {id[:8]}"]


@pytest.mark.parametrize("is_compacted_first", [True, False])
def test_unfolding_never_revives_what_a_teammate_forgot(shop, memory, clone, is_compacted_first):
    long_ago = datetime.now() - timedelta(days=400)
    notes = ({"text": f"The {x} is blue", "at": long_ago} for x in ("door", "van", "logo"))
    door = memory.remember_many(notes)[0].memory.id
    share(shop, memory)
    repo, theirs = clone("other")
    theirs.sync()
    for step in [memory.compact, lambda: theirs.forget(door)][:: 1 if is_compacted_first else -1]:
        assert step()
    share(repo, theirs)
    pull(shop, repo)
    assert memory.sync().sent == 0
    assert sorted(texts(memory.memories())) == ["The logo is blue", "The van is blue"]


def test_a_task_that_a_teammate_finished_leaves_the_outlook(shop, memory, clone):
    task = memory.remember("Write the changelog", kind="task").memory.id
    memory.consolidate(), share(shop, memory)
    assert "changelog" in memory.forward_intent().text
    repo, theirs = clone("other")
    theirs.sync(), theirs.update_task(task, "done"), share(repo, theirs)
    pull(shop, repo), memory.sync()
    assert memory.forward_intent() is None


def test_imported_rules_follow_each_persons_branch_and_do_not_flap(shop, memory, clone):
    kept, dropped, new = "Sign every release", "Indent with four spaces", "Ask before migrating"
    shop.commit({"CLAUDE.md": f"- {kept}\n- {dropped}\n"})
    memory.import_from(shop.root / "CLAUDE.md")
    share(shop, memory)
    repo, theirs = clone("other")
    shop.git("checkout", "--quiet", "-b", "trial")
    shop.commit({"CLAUDE.md": f"- {kept}\n- {new}\n"})
    for branch, rule, sent in (("trial", new, 1), ("main", dropped, 0), ("trial", new, 0)):
        shop.git("checkout", "--quiet", branch)
        Backstage(memory).catch_up_with_git()
        assert ({*texts(memory.memories())}, memory.sync().sent) == ({kept, rule}, sent)
    repo.write({f".yaad/shared/{f.name}": f.read_text() for f in shop.root.glob(".yaad/shared/*")})
    assert (theirs.sync().received, {*texts(theirs.memories())}) == (3, {kept, dropped})
    assert theirs.sync().sent == 0


@pytest.mark.parametrize(
    "take_up",
    [
        lambda memory, found: memory.confirm(found.id),
        lambda memory, found: memory.pin(found.id),
        lambda memory, found: memory.revise(found.id, private=False),
        lambda memory, found: memory.remember(found.text, kind=found.kind),
    ],
    ids=["confirm", "pin", "share", "say"],
)
def test_what_was_derived_from_a_prompt_leaves_only_once_taken_up(shop, memory, clone, take_up):
    memory.remember("Never deploy on Fridays.", kind="event", role="user", session="one")
    memory.consolidate()
    (found,) = memory.memories(kinds=["convention"])
    memory.feedback(found.id, "helpful")
    assert (found.derived, memory.sync().sent) == (True, 0)
    take_up(memory, found)
    share(shop, memory)
    _, theirs = clone("other")
    theirs.sync()
    assert texts(theirs.memories()) == [found.text]


def test_a_fast_clock_holds_back_its_own_write_alone_and_the_sender_can_mend_it(
    shop, memory, clone, state, tmp_path
):
    with clock_ahead(days=30):
        early = memory.remember("Written by a fast clock").memory.id
    later = memory.remember("Written afterwards").memory
    assert later.created_at.timestamp() < time.time() + 60
    assert memory.revise(early, "Revised afterwards").text == "Revised afterwards"
    for notes in (share(shop, memory).notes, memory.export(tmp_path / "all.jsonl").notes):
        assert "doctor --fix" in notes[0]
    repo, theirs = clone("other")
    assert (theirs.sync().held_back, texts(theirs.memories())) == (2, [later.text])

    assert {check.name: check.state for check in doctor(shop.root)}["journal"] == "warning"
    doctor(shop.root, fix=True), memory.hooks("uninstall")
    assert share(shop, memory).notes == []
    pull(repo, shop)
    assert theirs.sync().held_back == 0
    assert state(theirs) == state(memory)
    assert theirs.get(early).text == "Revised afterwards"


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        (lambda text: text.replace("Three", "Five"), "edited by hand"),
        (lambda text: f"<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> topic\n", "conflict markers"),
        (lambda text: text[:-9], "no longer valid JSON"),
        (lambda text: json.dumps(json.loads(text), indent=4).replace("\n", "\r\n"), None),
        (lambda text: json.dumps(json.loads(text), indent=2, sort_keys=True), None),
    ],
    ids=["reworded", "conflict", "cut", "formatted", "sorted"],
)
def test_old_and_new_clones_agree_on_an_edited_file_and_say_so(
    shop, memory, clone, edit, complaint
):
    memory.remember("Three tries")
    share(shop, memory), memory.sync()
    (file,) = shop.root.glob(".yaad/shared/*")
    file.write_bytes(edit(file.read_text()).encode())
    shop.commit()
    for each in (memory, clone("new")[1], memory):
        problems = each.sync().problems
        assert [complaint in problem for problem in problems] == [True] * bool(complaint)
        assert texts(each.memories()) == ["Three tries"]
    file.unlink()
    assert (memory.sync().problems, "Three tries" in file.read_text()) == ([], True)


def test_a_purge_clears_the_shared_files_of_every_worktree_or_names_it(shop, memory, tmp_path):
    id = memory.remember("The cache holds hunter2").memory.id
    share(shop, memory)
    for name in ("near", "unmounted"):
        shop.git("worktree", "add", str(tmp_path / name))
    shutil.rmtree(tmp_path / "unmounted")
    assert "unmounted" in memory.forget(id, purge=True).unreached[0]
    assert files_containing("hunter2", tmp_path / "near") == []


def test_a_teammates_purge_takes_the_events_here_that_quote_it(shop, memory, clone):
    id = memory.remember("The cache holds hunter2").memory.id
    share(shop, memory)
    repo, theirs = clone("other")
    theirs.sync(), theirs.observe("one", "echo 'The cache holds hunter2'")
    memory.forget(id, purge=True), share(shop, memory)
    pull(repo, shop), theirs.sync()
    assert files_containing("hunter2", repo.root / ".yaad", repo.root / ".git/yaad") == []
