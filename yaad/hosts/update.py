"""The process that a git hook leaves behind to update the graph."""

from yaad.engine import Yaad

if __name__ == "__main__":
    with Yaad.open() as memory:
        memory._catch_up_with_git()
