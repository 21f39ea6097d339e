"""Every secret here is made up, and put together at run time so that scanners leave it alone."""

import base64
import random
import subprocess
import sys

import pytest
from redaction import CASES, leaks, spoiled
from support import ROOT, files_containing, texts

from yaad import InvalidInput

RANDOM = "Zq8Xv2Lk9Tb4Rw7Nc1Yh6Pd3Gs5Jm0AeUf"
KEY = "-----BEGIN RSA PRIVATE " + "KEY-----\nabcdef\n-----END RSA PRIVATE KEY-----"
SECRETS = [
    *(
        (prefix + RANDOM, RANDOM[:12])
        for prefix in ("ghp_", "glpat-", "sk-", "sk_live_", "xoxb-", "AIza", "npm_", "")
    ),
    ("AKIA" + "ABCDEFGH12345678", "ABCDEFGH"),
    ("eyJhbGciOiJI.eyJzdWIiOiIx.c2ln", "eyJzdWIi"),
    (KEY, "abcdef"),
    (KEY[:38], "abcdef"),
    ("postgres://u:pw@h/db", "u:pw"),
    ("redis://:p@ss@cache", "ss@cache"),
    ("Authorization: Bearer abcdefghij0123456789", "abcdefghij"),
    ("password=MySecretPass", "MySecret"),
    ("api_key=longsecretvalue", "longsecret"),
    ("DB_PASSWORD=swordfish", "swordfish"),
    ("password = swordfish", "swordfish"),
    ('"apiKey": "open sesame"', "sesame"),
    ("SECRET_KEY = 'dev_only_value'", "dev_only"),
    ("token: 0123456789abcdef0123456789abcdef", "0123456789abcdef"),
    ("the password is hunter22", "hunter22"),
    ('password: str = "hunter2x"', "hunter2x"),
    ('os.environ["API_KEY"] = b"abc123def456"', "abc123def456"),
    ('{\\"password\\": \\"hunter2x\\"}', "hunter2x"),
    ("**Password:** hunter2x", "hunter2x"),
    ("<password>hunter2x</password>", "hunter2x"),
    ("--password hunter2pass", "hunter2pass"),
    ("curl -u admin:hunter2pass", "hunter2pass"),
    ("postgres://u:pa/ss9@h/db", "pa/ss9"),
    ("STRIPE_KEY=9f8e7d6c5b4a39281706f5e4d3c2b1a0", "9f8e7d6c5b"),
    ("DB_PASSWORD=correct_horse_battery", "horse"),
    ("PASSWORD=Tr0ub4dor&3xyz", "3xyz"),
    ('password="$uperS3cret!"', "S3cret"),
    ("<private>a <private>b</private> hunter2</private>", "hunter2"),
    ("<private>my\ndiary</private>", "diary"),
    ("<PRIVATE>never closed", "closed"),
]


@pytest.mark.parametrize(("secret", "telltale"), SECRETS)
def test_a_secret_reaches_no_file(memory, tmp_path, secret, telltale):
    result = memory.remember(f"Connect with {secret} today")
    assert result.redacted == len(result.redactions) == 1
    assert result.memory.text.startswith("Connect with")
    assert files_containing(telltale, tmp_path) == []
    assert memory.remember(result.memory.text).redacted == 0


def test_no_sample_of_the_known_shapes_is_left():
    assert leaks(CASES["tuning"]["secret"], samples=10) == []


def test_ordinary_code_hashes_and_prose_survive(memory):
    harmless = [
        *CASES["tuning"]["harmless"],
        "Files with -----BEGIN RSA PRIVATE " + "KEY----- are refused",
        "sha512-" + base64.b64encode(bytes(range(64))).decode(),
    ]
    assert spoiled(harmless) == []
    assert texts(memory.remember_many([{"text": each} for each in harmless])) == harmless


def test_a_hook_can_load_the_redactor_alone():
    program = (
        "import sys; from yaad.text.redaction import Redactor;"
        "print(Redactor().text('mysql -phunter22'), *sys.modules)"
    )
    said = subprocess.check_output(
        [sys.executable, "-S", "-c", program], cwd=ROOT, text=True
    ).split()
    assert said[:2] == ["mysql", "-p[redacted]"]
    assert not {"typing", "dataclasses", "hashlib", "yaad.model"} & set(said)


def test_nearly_every_random_key_is_caught(memory):
    chance = random.Random(0)
    keys = [base64.b64encode(chance.randbytes(30)).decode() for _ in range(200)]
    assert (
        sum(each.redacted for each in memory.remember_many([{"text": f"a {k}"} for k in keys]))
        >= 194
    )


def test_every_way_in_is_redacted(memory, tmp_path):
    token = "ghp_" + RANDOM
    fields = dict.fromkeys(("tags", "topic", "key", "author", "session", "source"), token)
    metadata = {
        "deep": [{"note": token, token: 1}],
        "password": {"old": "swordfish"},
        "tokens": 512,
    }
    one = memory.remember("one", metadata=metadata, **fields)
    (two,) = memory.remember_many([{"text": f"two {token}", "key": token + "2"}])
    memory.revise(two.memory.id, f"revised {token}", tags=[token], metadata=metadata)
    memory.link(one.memory.id, token, two.memory.id)
    assert (one.redacted, len(memory.memories())) == (9, 2)
    assert files_containing(RANDOM, tmp_path) == files_containing("swordfish", tmp_path) == []


def test_a_text_that_is_only_a_secret_is_refused(memory):
    with pytest.raises(InvalidInput, match="where it is kept"):
        memory.remember("<private>all of it</private>")
