"""Entry points that other programs call: git, coding agents and Python agent loops."""
