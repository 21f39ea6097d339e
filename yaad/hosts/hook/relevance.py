"""The few memories worth volunteering for a prompt or an error.

By words alone, since loading the embedding model would slow every prompt. Unasked, a wrong memory
costs more than a missed one.
"""

import re
from itertools import zip_longest

from yaad.store.shelf import Card, Shelf
from yaad.text.tokenizer import content_terms

_MOST = 3
_COMPARED = 10
_SHARED_TERMS = 2
_SHARED_PART = 0.4
_EACH_END = 2000  # characters
_FIRST_CLAUSES, _LAST_CLAUSES = 4, 2
_TERMS = 40
_CLAUSE_END = r"[.,;:!?]\s|\n|[。，；！？]|\s(?:and|but|then|also|so|because|while|-+)\s"


def closest(shelf: Shelf, text: str, host: str) -> list[Card]:
    """Each clause is asked by itself too, so that saying more never loses what less would find."""
    text = text if len(text) < 2 * _EACH_END else f"{text[:_EACH_END]}\n{text[-_EACH_END:]}"
    clauses = [content_terms(each) for each in re.split(_CLAUSE_END, text)]
    whole = [term for terms in clauses for term in terms]
    telling = [terms for terms in clauses if len(terms) >= _SHARED_TERMS]
    questions = [*telling[:_FIRST_CLAUSES], *telling[-_LAST_CLAUSES:], whole]
    distinct = dict.fromkeys(tuple(dict.fromkeys(terms))[:_TERMS] for terms in questions)
    answers = [_close(shelf, {*terms}) for terms in distinct if len(terms) >= _SHARED_TERMS]
    in_turn = (
        card for cards in zip_longest(*answers) for card in cards if card and host not in card.hosts
    )
    return list(dict.fromkeys(in_turn))[:_MOST]


def _close(shelf: Shelf, asked: set[str]) -> list[Card]:
    """Those that share much of the vocabulary of the shorter."""
    return [
        card
        for card, said in shelf.matching(asked, _COMPARED)
        if len(said & asked) >= max(_SHARED_TERMS, _SHARED_PART * min(len(said), len(asked)))
    ]
