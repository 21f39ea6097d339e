"""Every secret here is made up, and put together at run time so that scanners leave it alone."""

import base64
import random

import pytest
from support import files_containing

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


def test_ordinary_code_hashes_and_prose_survive(memory):
    harmless = [
        "apiKey: import.meta.env.KEY",
        "password = os.environ['DB_PASSWORD']",
        "connect(password=password, token=self.token, secret=get_secret())",
        "API_KEY=${API_KEY} and TOKEN=<your token>",
        "def login(password: str, token: Token | None = None)",
        "max_tokens = 4096; token_limit=100; if token == expected",
        "token: expired. The secret is rotated monthly, and the password is hashed",
        "postgres://user:${PASSWORD}@host and https://example.com:8080/a@b and git@github.com:a/b",
        "connect(token=tok), login(password=pw), fetch(url, {credentials: 'include'})",
        "The token is base64-encoded; max_token=100000; first_pass=done; CACHE_KEY = 'users'",
        "basic src/auth/oauth2/handler.py and http://localhost:3000?email=a@b.com",
        "Use `<private>` tags, as files with -----BEGIN RSA PRIVATE " + "KEY----- are refused",
        "Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "Tenant 123e4567-e89b-12d3-a456-426614174000",
        "sha512-" + base64.b64encode(bytes(range(64))).decode(),
        "SecureCookieSessionInterface and test_HTTP2ConnectionPool_handles_404",
        "src/components/OAuth2RedirectHandler/useXMLHttpRequestV2.tsx",
        "Bearer authentication-everywhere, with task-scheduler-configuration-2024",
        "https://github.com/Org/Repo/commit/9fceb02d0ae598e95dc970b74767f19372d61af8",
    ]
    assert [
        each.memory.text for each in memory.remember_many([{"text": t} for t in harmless])
    ] == harmless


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
