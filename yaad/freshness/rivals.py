"""Of two memories that conflict, the one that the code bears out."""

from yaad.freshness.claims import read_claim
from yaad.freshness.judge import Standing
from yaad.freshness.vocabulary import stated
from yaad.model.kinds import IN_DOUBT


def borne_out(one: Standing, other: Standing) -> Standing | None:
    """Its own value or name is in the code that they speak of, and its rival's is not."""
    for first, second in ((one, other), (other, one)):
        if first.severity not in IN_DOUBT and (first.code or first.quotations):
            mine, theirs = read_claim(first.entry.text), read_claim(second.entry.text)
            code = [*first.code, *second.code]
            held, rivalled = ({f for each in code for f in stated(c, each)} for c in (mine, theirs))
            is_disputed = {*theirs.values, *theirs.names, *theirs.phrases} - held - rivalled
            if second.severity == "refuted" or (held > rivalled and is_disputed):
                return first
    return None
