"""The memories behind some code, and the chain of causes behind them."""

from yaad.code.targets import find_line
from yaad.freshness.assessor import Assessor
from yaad.freshness.marks import index_and_mark
from yaad.graph.projection import Projection
from yaad.graph.view import Tie, View
from yaad.model.arguments import check_text
from yaad.model.entry import Entry
from yaad.model.errors import InvalidInput
from yaad.model.records import Why
from yaad.model.relations import Link

_EXPLAINING = ("decision", "bug")


def why(projection: Projection, assessor: Assessor, given: str) -> Why:
    bench = assessor.bench
    target = find_line(bench, check_text("target", given))
    if target.is_area:
        raise InvalidInput(f"{target} is not one file. Give path:line.")
    index_and_mark(projection, assessor)

    def read(view: View) -> list[Entry]:
        ties = [tie for tie in view.ties([target.path]) if target.overlaps(tie.symbol)]
        # The innermost symbol, then the file, then the folders that it lies in.
        closeness = dict(sorted((t.memory, -1 if t.area else len(t.symbol)) for t in ties))
        return sorted(
            _tied(view, ties), key=lambda e: (-closeness[e.id], e.kind not in _EXPLAINING, -e.at)
        )

    return behind(projection, assessor, str(target), projection.read(read))


def behind(projection: Projection, assessor: Assessor, target: str, effects: list[Entry]) -> Why:
    """These memories, with the chain of causes behind them, nearest first."""

    def read(view: View) -> tuple[list[Entry], list[Link]]:
        ids = [effect.id for effect in effects]
        causes = [id for id in view.causes(ids) if id not in ids]
        order = {id: place for place, id in enumerate([*ids, *causes])}
        links = [
            link
            for link in view.links(order)
            if link.relation == "led_to" and not link.inferred
            if order.keys() >= {link.source, link.target}
        ]
        entries = view.entries(causes)
        return [entries[id] for id in causes], sorted(links, key=lambda k: (order[k.target], k))

    causes, links = projection.read(read)
    return Why(target, assessor.show(effects), assessor.show(causes), links)


def _tied(view: View, ties: list[Tie]) -> list[Entry]:
    entries = view.entries({tie.memory for tie in ties}).values()
    return [each for each in entries if (each.status, each.workspace) == ("active", view.workspace)]
