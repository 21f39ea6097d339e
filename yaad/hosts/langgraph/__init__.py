"""yaad in a LangGraph graph: a store, tools, and nodes that recall and retain."""

from importlib.util import find_spec

from yaad.model.errors import YaadError

if find_spec("langgraph") is None or find_spec("langchain_core") is None:
    raise YaadError('LangGraph is not installed. Run: pip install "yaad-memory[langgraph]"')

from yaad.hosts.langgraph.nodes import memory_tools, recall_node, retain_node
from yaad.hosts.langgraph.store import YaadStore

__all__ = ["YaadStore", "memory_tools", "recall_node", "retain_node"]
