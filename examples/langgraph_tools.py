"""The tools in a ToolNode. Give the same list to your model's bind_tools."""

from langchain_core.messages import AIMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode

from yaad.hosts.langgraph import memory_tools

builder = StateGraph(MessagesState).add_node("tools", ToolNode(memory_tools(".")))
graph = builder.add_edge(START, "tools").compile()

for name, args in [("remember", {"text": "Invoices go by post"}), ("recall", {"query": "invoice"})]:
    call = AIMessage("", tool_calls=[{"id": name, "name": name, "args": args}])
    state = graph.invoke({"messages": [call]}, {"configurable": {"user_id": "user-1"}})
    print(state["messages"][-1].text)
