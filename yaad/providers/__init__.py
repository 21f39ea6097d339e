"""Clients of embedding models."""
