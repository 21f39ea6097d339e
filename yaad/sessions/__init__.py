"""An agent's session: its events, its tasks, its brief and its hand-over."""
