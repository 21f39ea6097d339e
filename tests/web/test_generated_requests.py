"""Requests that schemathesis makes up from the OpenAPI document. For a longer run:

EXAMPLES=25 pytest -s tests/web/test_generated_requests.py
"""

import os
import random

import pytest
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

CHECKS = [status_code_conformance, content_type_conformance, response_schema_conformance]
EXAMPLES = int(os.environ.get("EXAMPLES", 2))


schemathesis.serializer.alias("application/x-ndjson", "text/plain")


@pytest.fixture
def real(memory):
    """Values that exist, by the name of their argument. Made-up ones seldom pass the first check."""
    notes = [
        {"text": "We retry", "about": ["shop/client.py::send"], "tags": ["net"], "session": "s"},
        {"text": "Rotate the logs", "kind": "task"},
    ]
    ids = [each.memory.id for each in memory.remember_many(notes)]
    return {
        **dict.fromkeys(["id", "other", "source"], ids),
        "target": [*ids, "shop/client.py"],
        "key": [each.key for each in memory.settings()],
        "relation": ["led_to", "supersedes"],
        "verdict": ["helpful", "wrong"],
        "state": ["done"],
        "kind": ["decision", "task", "skill"],
        "scope": ["project", "user"],
        "role": ["user"],
        "session": ["s"],
        "name": ["net"],
        "about": [["shop/client.py"]],
        "purge": [False],
    }


def test_no_request_gets_a_500_or_an_undocumented_reply(api, real, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    schema = schemathesis.openapi.from_dict(api.get("/openapi.json").json())
    statuses, faults, chance = [], [], random.Random(0)

    for operation in (result.ok() for result in schema.get_all_operations()):
        cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode])

        @settings(max_examples=EXAMPLES, phases=[Phase.generate])
        @given(cases)
        def send(case):
            for part in (case.path_parameters, case.query, case.body):
                for name in part if isinstance(part, dict) else ():
                    if name in real and chance.random() < 0.8:
                        part[name] = chance.choice(real[name])
            request = case.as_transport_kwargs(base_url="http://localhost:3456")
            body = request.get("data")
            reply = api.request(
                case.method,
                request["url"],
                params=request.get("params"),
                json=request.get("json"),
                content=body if isinstance(body, str | bytes) else None,
            )
            statuses.append(reply.status_code)
            if reply.status_code >= 500:
                faults.append((request, reply.text))
            case.validate_response(reply, checks=CHECKS)

        send()

    print({status: statuses.count(status) for status in sorted({*statuses})})
    assert faults == []
    assert {200, 404, 422} <= {*statuses} and 401 not in statuses
