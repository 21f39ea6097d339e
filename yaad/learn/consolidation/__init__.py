"""The slow stream: turns what the journal has gained into knowledge. No step retires a person's word."""

from yaad.learn.consolidation.passes import consolidate

__all__ = ["consolidate"]
