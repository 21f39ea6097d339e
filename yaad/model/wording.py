"""What makes two texts the same memory. It is journalled, so it can never change."""

import re
import unicodedata
from functools import lru_cache

_CODE_OR_WORD = re.compile(r"`[^`]*`|(?<![\w./\\-])[\w./\\-]*\w")


@lru_cache(maxsize=16)  # one write asks several times
def wording(text: str) -> str:
    """`text` less what a duplicate may vary: spacing, final punctuation, ordinary capitals."""
    spaced = " ".join(unicodedata.normalize("NFC", text).split()).rstrip(" .!?;,。！？…")
    if spaced.isupper():
        return spaced.lower()
    return _CODE_OR_WORD.sub(lambda match: _lower_if_ordinary(match[0]), spaced)


def _lower_if_ordinary(word: str) -> str:
    ordinary = word.replace("-", "").isalpha() and word.istitle()
    return word.lower() if ordinary else word
