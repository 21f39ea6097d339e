import pytest

from yaad.code.mentions import names_in

STORE = """\
import requests

IGNORE = 1
RETRIES = 3


class Format:
    JSON = 1


class Database:
    def query(self): ...
    def close(self): ...
    def fetch_rows(self): ...


class HttpClient:
    def get(self): ...
    def close(self): ...


class Repository:
    def search(self): ...
"""


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("The API answers in JSON over HTTP2, in UTC", []),
        ("Rows go in by INSERT OR IGNORE, and are NEVER updated by a POST", []),
        ("DO NOT RETRY", []),
        ("It gives up after RETRIES attempts", ["RETRIES"]),
        ("TTL is 60, DEBUG = 1, and `JSON` is the default", ["TTL", "DEBUG", "JSON"]),
        ("Handlers are verbs, e.g. send_order", []),
        ("Slow calls (e.g., `fetch` or load_all() in io.py) go through run_async", ["run_async"]),
        ("Helpers such as parse_date, parse_time must call log_error", ["log_error"]),
        ("Use nouns, for example in the class OrderBook. See make_name", ["make_name"]),
        ("Keep them short, e.g. two words, as short_name does", ["short_name"]),
        ("For example, send_order retries", ["send_order"]),
        ("函数名用动词，例如 send_order、load_all", []),
    ],
)
def test_ordinary_capitals_and_examples_name_nothing(text, symbols):
    names = names_in(text)
    assert (names.symbols, names.paths) == (symbols, [])


def test_a_method_is_found_through_a_variable_when_it_can_mean_nothing_else(repo, memory):
    repo.commit({"store.py": STORE})
    expected = {
        "Always go through db.query()": ["Database.query"],
        "`self._db.close()` comes last": ["Database.close"],
        "client.close() is idempotent": ["HttpClient.close"],
        "store.fetch_rows() is lazy": ["Database.fetch_rows"],
        "self.close() could be either": [],
        "requests.get() and re.search() are not ours": [],
        "cursor.query() and Other.fetch_rows() are someone else's": [],
        "It answers in JSON, after INSERT OR IGNORE": [],
    }
    stored = memory.remember_many([{"text": text} for text in expected])
    assert {r.memory.text: [a.symbol for a in r.memory.anchors] for r in stored} == expected
