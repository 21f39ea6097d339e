"""Memories of the time that the question names, or else the newest of the relevant ones."""

from yaad.recall.corpus import Corpus
from yaad.recall.paths import Found, Seeds
from yaad.recall.question import Question

_RELEVANT = 0.5  # of the best seed: any more would let the newest memory answer everything


def rank(question: Question, seeds: Seeds, corpus: Corpus) -> Found:
    if not seeds and question.focus and not question.subject:  # "what happened yesterday?"
        listed = corpus.index.newest(question.focus, question.depth)
        return Found(corpus.note((card, card.at) for card in listed))
    if question.period:
        timely = {id: question.timeliness(corpus.cards[id]) * s for id, s in seeds.items()}
        return Found({id: score for id, score in timely.items() if score})
    return Found({id: corpus.cards[id].at for id, score in seeds.items() if score >= _RELEVANT})
