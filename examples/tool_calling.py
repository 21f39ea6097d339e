"""Tools for any model's API."""

from yaad import Yaad
from yaad.hosts.tools import call_tool, tool_definitions

tools = tool_definitions(["remember", "recall"])  # send these with the prompt
print([tool["name"] for tool in tools])

calls = [  # and the model answers with calls like these
    ("remember", {"text": "Invoices are rounded half up", "kind": "convention"}),
    ("recall", '{"query": "how are invoices rounded?"}'),
]
with Yaad.open(".") as memory:
    for name, arguments in calls:
        print(call_tool(memory, name, arguments).text)
