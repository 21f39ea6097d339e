"""A graph that recalls before it answers and retains afterwards, for each user apart."""

from langgraph.graph import START, MessagesState, StateGraph

from yaad.hosts.langgraph import recall_node, retain_node


class State(MessagesState):
    memories: str


def answer(state: State) -> dict:
    print(state["memories"] or "Nothing is known.")  # put this in the system prompt
    return {"messages": [("ai", "Noted.")]}


builder = StateGraph(State)
builder.add_sequence([("recall", recall_node(".")), answer, ("retain", retain_node("."))])
graph = builder.add_edge(START, "recall").compile()

for message in ["I prefer invoices as PDF", "Send me the invoices"]:
    graph.invoke({"messages": [message]}, {"configurable": {"user_id": "user-1"}})
