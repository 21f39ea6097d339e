"""What a statement has in common with a claim."""

from collections.abc import Iterable
from functools import lru_cache

from yaad.code.statements import Statement
from yaad.freshness.claims import Claim, number, terms_in, words_in

_STRING_CHARACTERS = 2000
_PLAIN_NUMBERS = ("0", "1")  # in all code, and in prose they are seldom the same one


def terms_of(statement: Statement) -> frozenset[str]:
    return _terms(tuple(statement.tokens))


def terms_of_tokens(tokens: Iterable[str]) -> frozenset[str]:
    return frozenset().union(*(terms_in(token[:_STRING_CHARACTERS]) for token in tokens))


def words_of(tokens: Iterable[str]) -> list[str]:
    """Names and numbers, in order; those inside strings too."""
    return [word for token in tokens for word in _words(token)]


def stated(claim: Claim, statement: Statement) -> set[str]:
    """The claim's names, values and phrases that are in it."""
    words = set(words_of(statement.tokens))
    text = " ".join(token for token in statement.tokens if token[0] == '"')
    return {
        *words.intersection(claim.names),
        *words.intersection(claim.values).difference(_PLAIN_NUMBERS),
        *(phrase for phrase in claim.phrases if phrase in text),
    }


@lru_cache(maxsize=65_536)
def _words(token: str) -> list[str]:
    return [number(word) or word for word in words_in(token)]


_terms = lru_cache(maxsize=16_384)(terms_of_tokens)
