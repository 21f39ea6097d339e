"""The `yaad` command."""

import gc
import sys


def main() -> None:
    # Before Typer loads: it is slow, and its exit code 2 would block an agent's prompt.
    if sys.argv[1:2] == ["hook"] and "--help" not in sys.argv:
        gc.disable()  # it lives for seconds at most, and collecting would take a fifth of its time
        from yaad.hosts.hook import run_hook

        run_hook(sys.argv[2:])
        gc.freeze()  # nor is there a collection at exit
    else:
        # At the default, collecting takes a third of a large index's time.
        gc.set_threshold(100_000)
        from yaad.cli.application import run

        try:
            run(sys.argv[1:])
        finally:
            gc.freeze()


if __name__ == "__main__":
    main()
