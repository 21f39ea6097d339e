"""yaad in a LangGraph graph: a store, tools, and nodes that recall and retain."""

from yaad.config.extras import require_extra

require_extra("langgraph", "langgraph", "langchain_core")

from yaad.hosts.langgraph.nodes import memory_tools, recall_node, retain_node  # noqa: E402
from yaad.hosts.langgraph.store import YaadStore  # noqa: E402

__all__ = ["YaadStore", "memory_tools", "recall_node", "retain_node"]
