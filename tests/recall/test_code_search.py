from pathlib import Path

import pytest
from support import texts

from yaad import Yaad

AUTH = '''\
def hash_password(password):
    """Derive a salted digest, for storage."""
    return scrypt(password)


def register(name, password):
    save(name, hash_password(password))


def save(name, digest): ...
'''


@pytest.fixture
def auth(shop):
    shop.write({"shop/auth.py": AUTH, "tests/test_auth.py": "def test_hash_password(): ..."})
    return shop


def test_a_symbol_comes_with_all_that_an_agent_would_read_the_file_for(auth, memory):
    memory.remember("hash_password must stay slow")
    hit = memory.search_code("hash a password")[0]
    assert (hit.path, hit.name, hit.line) == ("shop/auth.py", "hash_password", 1)
    assert (hit.signature, hit.doc) == (
        "def hash_password(password)",
        "Derive a salted digest, for storage.",
    )
    assert hit.snippet.endswith("return scrypt(password)")
    assert (hit.callers, texts(hit.memories)) == (
        ["shop/auth.py::register"],
        ["hash_password must stay slow"],
    )
    assert memory.search_code("register")[0].callees == [
        "shop/auth.py::hash_password",
        "shop/auth.py::save",
    ]
    assert (
        "called by shop/auth.py::register" in auth.yaad("recall", "hash_password", "--code").stdout
    )


def test_a_description_needs_no_shared_word_and_only_a_search_embeds_code(model, auth):
    memory = Yaad.init(auth.root, hooks=False)
    assert not Path(memory.status().cache, "passages.sqlite").exists()
    assert memory.search_code("encrypt user credentials")[0].name == "hash_password"
    assert memory.search_code("banana bread recipe") == []


def test_other_text_is_found_in_windows_but_not_files_of_secrets(auth, memory):
    auth.write({"site.css": "a {}\n" * 70 + ".banner { color: teal }", ".env": "COLOR=teal"})
    (hit,) = memory.search_code("teal")
    assert (hit.path, hit.kind, hit.line, hit.end_line) == ("site.css", "text", 61, 71)
    assert ".banner" in hit.snippet


def test_the_index_follows_edits_and_no_query_is_syntax(auth, memory):
    assert memory.search_code("scrypt")
    auth.edit("shop/auth.py", "scrypt", "argon")
    assert memory.search_code('"scrypt* NEAR(') == []
    assert memory.search_code("argon")[0].name == "hash_password"
    auth.write({"shop/auth.py": None})
    assert memory.search_code("argon") == []


def test_a_sphinx_comment_is_a_doc_without_its_marks(repo, memory):
    repo.write({"a.py": "#: Added to the key\n#: before signing.\nSALT = 1\n"})
    assert memory.search_code("SALT")[0].doc == "Added to the key before signing."
