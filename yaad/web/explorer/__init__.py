"""The web explorer: a page of plain ES modules, and the few routes that only it needs."""

from pathlib import Path

STATIC = Path(__file__).with_name("static")
