"""Applies a patch to the graph as its net difference, in the order that Kùzu gets right."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from operator import itemgetter

from yaad.store.graph_database import Graph, fill
from yaad.store.tables import Patch, Row, Table, table, tables

_SHARED = {"Entity": "Mentions", "Session": "LearnedIn"}  # node table → the edges that reach it


@dataclass
class _Difference:
    """For an edge table, `delete` holds the keys of the nodes whose edges are all replaced."""

    delete: set[int] = field(default_factory=set)
    update: dict[Row, Row] = field(default_factory=dict)  # each row, to the one that it replaces
    create: set[Row] = field(default_factory=set)


def apply_patch(graph: Graph, patch: Patch) -> None:
    """Read everything first: inside a transaction, reads of new edges return wrong neighbours."""
    present: dict[Table, set[Row]] = {}
    for each in tables():
        present[each] = _read(graph, each, _owners(each, patch, present))
    differences = {each: _compare(each, present[each], patch.rows[each]) for each in tables()}
    for nodes, edges in _SHARED.items():
        differences[table(nodes)].delete = _orphans(graph, table(edges), patch, present)

    with graph.transaction():
        for each in reversed(tables()):
            if keys := differences[each].delete:
                template = "table_delete_edges" if each.source else "table_delete_nodes"
                graph.execute(_cypher(template, each), {"pks": list(keys)})
            if each.target and (keys := differences[table(each.target)].delete):
                graph.execute(_cypher("table_delete_arriving_edges", each), {"pks": list(keys)})
        for each in tables():
            _update(graph, each, differences[each].update)
        for each in tables():
            template = "table_create_edges" if each.source else "table_create_nodes"
            _write(graph, template, each, differences[each].create)


def _owners(each: Table, patch: Patch, present: dict[Table, set[Row]]) -> Collection[int]:
    if each.nodes not in ("Memory", "File", "Symbol"):
        return [row[0] for row in patch.rows[each]]
    if each.source and not present[table(each.source)]:
        return []  # new nodes have no edges to ask about
    return patch.memories if each.nodes == "Memory" else patch.files


def _read(graph: Graph, each: Table, owners: Collection[int]) -> set[Row]:
    if not owners:
        return set()
    cypher = _cypher("table_edges" if each.source else "table_nodes", each)
    return set(graph.execute(cypher, {"owners": list(owners)}))


def _compare(each: Table, present: set[Row], wanted: set[Row]) -> _Difference:
    if each.source:
        replaced = {row[0] for row in present - wanted}
        create = {row for row in wanted if row not in present or row[0] in replaced}
        return _Difference(delete=replaced, create=create)
    by_key = {row[0]: row for row in present}
    return _Difference(
        delete=by_key.keys() - {row[0] for row in wanted},
        update={row: by_key[row[0]] for row in wanted - present if row[0] in by_key},
        create={row for row in wanted if row[0] not in by_key},
    )


def _orphans(graph: Graph, edges: Table, patch: Patch, present: dict[Table, set[Row]]) -> set[int]:
    dropped = {row[1] for row in present[edges]} - {row[1] for row in patch.rows[edges]}
    if not dropped:
        return set()
    parameters = {"pks": list(dropped), "leaving": list(patch.memories)}
    return dropped - {
        key for (key,) in graph.execute(_cypher("table_still_used", edges), parameters)
    }


def _update(graph: Graph, each: Table, rows: Mapping[Row, Row]) -> None:
    """Only the columns that differ: the next checkpoint copies the whole of each that was set."""
    differing = {n for new, old in rows.items() for n in range(len(new)) if new[n] != old[n]}
    if differing:
        kept = itemgetter(0, *sorted(differing))
        narrowed = replace(each, columns=kept(each.columns))
        _write(graph, "table_update_nodes", narrowed, set(map(kept, rows)))


def _write(graph: Graph, template: str, each: Table, rows: set[Row]) -> None:
    if rows:
        names = (("source", "target") if each.source else ()) + each.columns
        named = [dict(zip(names, row, strict=True)) for row in rows]
        graph.execute(_cypher(template, each), {"rows": named})


def _cypher(template: str, each: Table) -> str:
    columns = "".join(f", n.{column}" for column in each.columns)
    return fill(
        template,
        table=each.name,
        source=each.source,
        target=each.target,
        owner="file" if each.nodes == "Symbol" else "pk",
        columns=columns if each.source else columns[2:],
        values=", ".join(f"{column}: r.{column}" for column in each.columns),
        assignments=", ".join(f"n.{column} = r.{column}" for column in each.columns[1:]),
    )
