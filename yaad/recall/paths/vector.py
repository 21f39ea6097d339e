"""Memories of similar meaning."""

from yaad.recall.corpus import Corpus
from yaad.recall.paths import Found, Seeds
from yaad.recall.question import Question
from yaad.store.vector_index import closest


def rank(question: Question, seeds: Seeds, corpus: Corpus) -> Found:
    found = Found()
    if corpus.cosines is not None:
        for only in question.filters:
            near = closest(corpus.index, corpus.cosines, only, question.depth)
            found.scores |= corpus.note(each for each in near if each[1] >= question.floor)
    return found
