import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import texts

from yaad.text.contradictions import contradicts


def pairs(table):
    return [tuple(line.split(" | ")) for line in table.strip().splitlines()]


OPPOSED = pairs("""
Use tabs | Do not use tabs
Use tabs | Don’t use tabs, because the linter rejects them
The search index is rebuilt on deploy | We no longer rebuild the search index on deploy
Gzip is enabled on the proxy | Disabled gzip on the proxy
The tenant header is required | The tenant header is optional
Commit the lock file | The lock file should not be committed
The parser is safe to call from several threads | It is unsafe to call the parser from several threads
Contractors can access the wiki | Contractors cannot access the wiki
Sign release tags with GPG | There is no need to sign release tags
DEBUG = true | DEBUG = false
We support Safari 14 | Dropped support for Safari 14
提交前必须运行单元测试 | 提交前不用运行单元测试
搜索接口支持模糊匹配 | 搜索接口不支持模糊匹配
网关开启了限流 | 网关的限流已关闭
timeout is 30s | timeout is 60s
retries is 3 | retries is 5
MAX_WORKERS=4 | MAX_WORKERS=16
The cache TTL is 5 minutes | Cache entries have a TTL of one hour
We use Node 18 in CI | CI runs on Node 20
Lines are limited to 88 characters | The maximum line length is 120 characters
The rate limit is 1,000 requests per minute | Rate limit: 500 requests per minute
The thumbnail job runs every 10 minutes | The thumbnail job now runs every 2 hours
The lock timeout is 5 seconds | Raised the lock timeout from 5 seconds to 20 seconds
Releases are cut on Tuesdays | Releases are cut on Thursdays
Fixtures live in tests/data | Fixtures are kept under spec/fixtures
Worker 3 has 8 GB of memory | Worker 3 has 16 GB of memory
The default branch is master | The default branch is main
The search service is written in Java | The search service is written in Rust
Search results are ascending | Search results are descending
Builds take a while. The build timeout is 20 minutes. | The build timeout is 45 minutes
请求超时时间是 30 秒 | 请求超时时间改为两分钟
连接池大小为 10 | 连接池大小是 40
失败后最多重试三次 | 失败后最多重试 5 次
管理端口是 8000 | 管理端口改成 8443
Prefer pnpm over npm | Prefer npm over pnpm
Prefer composition to inheritance | Favour inheritance over composition
The user likes tables better than lists in reports | In reports the user prefers lists to tables
Prefer pytest over unittest for new tests | New tests should use unittest
The user prefers short answers | The user prefers long answers
比起继承，我们更喜欢组合 | 比起组合，我们更喜欢继承
缓存优先用 Redis 而不是 Memcached | 缓存优先用 Memcached 而不是 Redis
Use requests | Use httpx instead of requests
Format Python with black | Format Python with ruff, not black
The docs are built with Sphinx | Replaced Sphinx with MkDocs for the docs
The docs are built with Sphinx | Sphinx was replaced by MkDocs for building the docs
Errors are reported to Rollbar | Error reporting has moved from Rollbar to Sentry
Jobs are queued in Redis | Moved the job queue to SQS
The site is hosted on Heroku | The site now runs on Render
Images are resized with ImageMagick | We resize images with libvips rather than ImageMagick
消息队列使用 RabbitMQ | 消息队列已从 RabbitMQ 迁移到 Pulsar
日志采集用 Logstash | 日志采集不再用 Logstash，改用 Vector
Avoid mocks in the parser's test files | Use mocks for parser tests
Webhooks are signed | Webhooks are unsigned
The cleanup job runs hourly | The cleanup job runs daily
A key may send 60 requests per minute | A key may send 60 requests per hour
Ticket prices are stored in cents | Ticket prices are stored in euros
Run the linter before the tests | Run the tests before the linter
In the parser, prioritise clarity over speed | Speed matters more than clarity in the parser
Python code is linted by pylint | We replaced pylint with Ruff
The blog is deployed on Heroku | We moved the blog off Heroku and onto Render
The widget is bundled with rollup | Widget bundling switched to Vite
用户偏好先写文档再写代码 | 用户更愿意先写代码，再补文档
""")

COMPATIBLE = pairs("""
auth.py uses JWT | auth.py no longer logs emails
auth.py uses JWT | auth.py uses Redis
Use tabs | Do not use spaces
Use tabs in Makefiles | Do not use tabs in YAML
Retry failed requests | Do not retry failed requests on a validation error
Never skip the linter | Always run the linter
Skip the cache if the key is missing | Skip the cache if the key is not valid
The importer reads the audit table | The importer does not write the audit table
The admin sync engine supports filters | The admin sync engine does not support sorting
a.py imports numpy | b.py does not import numpy
The lock timeout is 120 seconds | The lock timeout is two minutes
The lock timeout is 5 seconds | The idle timeout is 20 seconds
Passwords have at least 8 characters | Passwords have at most 64 characters
We use Python 3.12 | We use Python 3.12.4
Sessions last 8 hours for staff | Sessions last 30 days for customers
Sessions of staff expire in 8 hours | Guest sessions expire in 30 days
Race condition in src/a.py | Race condition in src/b.py
Version 2.1 leaks file handles | Version 2.2 leaks file handles
Upgrade the driver to 4.1 | Upgrade the driver to 4.2
We support Firefox | We support Chrome
The mobile client uses Sentry | The mobile client uses GraphQL
Prefer pnpm over npm | Use pnpm instead of npm
Prefer pnpm over npm | Prefer pnpm over yarn
Do not use npm | Use pnpm instead of npm
Prefer small functions | Prefer pure functions
The mailer uses Redis | The scheduler uses Postgres instead of Redis
Redis listens on a socket | Sessions are in Postgres instead of Redis
Use uv to manage environments | Prefer uv to manage environments
搜索接口支持分页 | 搜索接口不支持排序
读超时是 5 秒 | 写超时是 30 秒
测试环境开启调试日志 | 生产环境关闭调试日志
不同租户的数据要隔离 | 租户的数据要隔离
缓存有效期是一小时 | 缓存有效期是 60 分钟
Never log access tokens | Access tokens are valid for 15 hours
The user prefers tables over long lists | The user likes long lists less than tables
The user prefers dark mode | The user prefers Vim
Prefer pnpm over npm | Packages are published to npm
The worker runs on Kubernetes | The worker now logs to Loki
The API moved from Heroku to Render | The blog is hosted on Heroku
""")

TEMPLATES = [
    "worker 3 note {}",
    "worker {} note 17",
    "worker {0} note {0}",
    "Decision number {} about the layout",
    "note {}",
    "memory {} of the soak test",
    "This is fact {}",
    "Use layout {}",
    "The fix is in PR #{}",
    "{}. Check the logs",
    "Tenant {0} has {0} seats",
    "Node {} is healthy",
    "Module m{} is owned by the platform team",
    "第 {} 条约定",
    "节点 {} 运行正常",
    "这是笔记 {}",
]


@pytest.mark.parametrize(("older", "newer"), OPPOSED)
def test_opposed_claims_contradict_in_either_order(older, newer):
    assert contradicts(newer, older)
    assert contradicts(older, newer)


@pytest.mark.parametrize(("older", "newer"), COMPATIBLE)
def test_claims_that_can_both_hold_do_not(older, newer):
    assert not contradicts(newer, older)
    assert not contradicts(older, newer)


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_number_that_names_a_thing_is_no_value(template):
    notes = [template.format(number) for number in (0, 1, 12, 170, 2024)]
    assert [(one, other) for one in notes for other in notes if contradicts(one, other)] == []


WORDS = "use not no instead of over prefer from to moved is ; . , # § §time= 5 1.2 5s pm a/b X 不 用 三 点"


@given(st.text() | st.lists(st.sampled_from(WORDS.split())).map(" ".join))
def test_no_text_contradicts_itself(text):
    assert not contradicts(text, text)


def test_a_text_that_states_both_sides_does_not_contradict_itself():
    text = "The timeout is 30s. The timeout is 60s."
    assert not contradicts(text, text)


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("Errors are reported to Rollbar", "Error reporting has moved from Rollbar to Sentry"),
        ("请求超时时间是 30 秒", "请求超时时间改为两分钟"),
    ],
)
def test_remember_reports_the_one_memory_that_is_contradicted(memory, older, newer):
    others = ["Errors are logged as JSON", "Rollbar is paid yearly", "连接超时时间是 5 秒"]
    memory.remember_many([{"text": text} for text in [older, *others]])
    result = memory.remember(newer)
    assert (result.outcome, texts(result.conflicts)) == ("added", [older])
    assert len(memory.memories()) == 5


SEND = "shop/client.py::send"


@pytest.mark.parametrize(
    ("about", "conflicts"),
    [
        (["shop/checkout.py::pay"], False),
        (["shop/client.py::Pool"], False),
        (["tests"], False),
        ([SEND], True),
        (["shop/client.py"], True),
        (["shop/*.py"], True),
        ([], True),
    ],
)
def test_claims_about_different_code_do_not_conflict(shop, memory, about, conflicts):
    memory.remember("The timeout is 30", about=[SEND])
    newer = memory.remember("The timeout is 60", about=about)
    assert bool(newer.conflicts) == conflicts
    memory.consolidate()
    assert bool(memory.revise(newer.memory.id, "The timeout is 90").conflicts_with) == conflicts


def test_a_conflict_follows_code_that_moved(shop, memory):
    memory.remember("The timeout is 30", about=[SEND])
    shop.git("mv", "shop/client.py", "shop/http.py")
    shop.commit()
    memory.index()
    assert memory.remember("The timeout is 60", about=["shop/http.py::send"]).conflicts


def test_the_newer_does_not_lead_when_it_is_stale_or_about_other_code(shop, memory):
    older = memory.remember("The timeout is 30", about=["shop/checkout.py::pay"]).memory
    newer = memory.remember("The timeout is 60", about=[SEND]).memory
    memory.link(newer.id, "contradicts", older.id)
    assert texts(memory.recall("what is the timeout"))[0] == newer.text
    assert texts(memory.recall("what is the timeout in pay()"))[0] == older.text
    shop.write({"shop/client.py": ""})
    assert texts(memory.recall("what is the timeout"))[0] == older.text


def test_a_retired_rival_costs_no_confidence(memory):
    def confidence():
        (listed,) = (each for each in memory.memories() if each.id == older.id)
        assert memory.get(older.id).confidence == listed.confidence
        return listed.confidence

    older = memory.remember("The timeout is 30").memory
    newer = memory.remember("The timeout is 60").memory
    assert confidence() == 0.65
    memory.forget(newer.id)
    assert confidence() == 0.8
    memory.restore(newer.id)
    assert confidence() == 0.65
    memory.remember("Uploads have their own limit", supersedes=newer.id)
    assert confidence() == 0.8
