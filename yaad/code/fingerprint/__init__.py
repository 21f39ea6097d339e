"""Hashes of code that change with its meaning, and not with its comments or layout."""

from functools import cache

from yaad.code.fingerprint.strays import whole
from yaad.code.fingerprint.tokens import tokens
from yaad.code.languages import Language
from yaad.code.syntax import Syntax, grammar
from yaad.model.operations import digest
from yaad.model.outline import Print

# Fingerprints are journalled. Raise this whenever the same code would hash differently.
_SCHEME = 2
_DISTINCTIVE_TOKENS = 24  # a shorter body, such as `return None`, says nothing of identity


def print_of_text(text: str) -> Print:
    """For a file in a language that is not parsed."""
    return Print(digest(text), "text", digest(text))


def print_of_file(syntax: Syntax) -> Print:
    fingerprint = digest(*tokens(syntax, [syntax.root]))
    return Print(digest(syntax.source), scheme(syntax.language), fingerprint)


def print_of_symbol(syntax: Syntax, name: str) -> Print | None:
    if not (sites := syntax.sites.get(name)):
        return None
    nodes = [node for site in sites for node in whole(syntax.language.name, site.extent)]
    anonymous = list(tokens(syntax, nodes, leave_out={site.identifier.id for site in sites}))
    head = tokens(syntax, nodes, leave_out={site.body.id for site in sites if site.body})
    return Print(
        text_hash=digest(*map(syntax.text, nodes)),
        scheme=scheme(syntax.language),
        fingerprint=digest(syntax.text(sites[0].identifier), *anonymous),
        signature=digest(*head),
        body=digest(*anonymous) if len(anonymous) >= _DISTINCTIVE_TOKENS else "",
    )


@cache
def scheme(language: Language) -> str:
    """Fingerprints are comparable only within one scheme and one build of the grammar."""
    built = grammar(language)
    return f"{_SCHEME}:{language.name}:{built.node_kind_count}.{built.parse_state_count}"
