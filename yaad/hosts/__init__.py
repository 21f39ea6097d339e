"""Entry points that other programs call: git and coding agents."""
