"""Clients of embedding and language models."""
