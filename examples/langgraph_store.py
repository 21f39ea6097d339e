"""LangGraph's store, kept in a workspace of its own. Pass it to compile(store=...)."""

from yaad import Yaad
from yaad.hosts.langgraph import YaadStore

with Yaad.open(".", workspace="store") as memory:
    store = YaadStore(memory)
    store.put(("users", "1"), "food", {"note": "Allergic to peanuts"})
    store.put(("users", "1"), "billing", {"note": "Wants invoices as PDF"})
    print(store.search(("users", "1"), query="invoice format", limit=1)[0].value)
