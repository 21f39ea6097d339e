"""What a text costs a model."""


def count_tokens(text: str) -> int:
    """An estimate on the high side: 3.5 ASCII characters a token, and two bytes of any other."""
    plain = len(text.encode("ascii", errors="ignore"))
    others = len(text.encode(errors="replace")) - plain
    return -((4 * plain + 7 * others) // -14)
