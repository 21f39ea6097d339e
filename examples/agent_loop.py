"""A loop that decides for itself when to recall and when to remember."""

from yaad import Yaad
from yaad.hosts.loop import format_for_prompt, should_recall, should_reflect

history: list[str] = []
with Yaad.open(".") as memory:
    for message in ["Always round invoices half up", "Thanks", "What did we say about invoices?"]:
        if should_recall(message, history):
            print(format_for_prompt(memory.recall(message)))  # put this in the prompt
        if should_reflect(message):
            memory.remember(message, role="user")  # or ask the model what is worth keeping
        history.append(message)
