"""Memories that share the question's words."""

from yaad.recall.corpus import Corpus
from yaad.recall.paths import Found, Seeds
from yaad.recall.question import Question


def rank(question: Question, seeds: Seeds, corpus: Corpus) -> Found:
    found = Found()
    for only in question.filters:
        found.scores |= corpus.note(corpus.index.matching(question.terms, only, question.depth))
    return found
