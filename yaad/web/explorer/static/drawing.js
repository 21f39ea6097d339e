// Draws a laid-out graph as SVG. The explorer and `yaad graph --format html` share it.

import { h, svg } from "./dom.js";
import { viewport } from "./viewport.js";

const CARD = { width: 204, height: 68 };
const LABEL = { character: 6.6, height: 15 };
const MARGIN = 32;
const BEND = 44; // between the edges that join one pair
const DETOURS = [0, 1, -1, 2, -2, 3, -3]; // in bends, the straightest first
const STEPS = [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8]; // along an edge

export function drawGraph(graph, { selected, onselect }) {
  const { element, replace } = viewport();
  const redraw = (wider, id) => {
    replace(draw(wider, id, onselect));
    element.querySelector("[aria-current=true]").focus({ preventScroll: true });
  };
  replace(draw(graph, selected, onselect));
  element.querySelector("[aria-current=true]")?.setAttribute("data-focus", "");
  return { element, redraw };
}

function draw({ nodes, edges }, selected, onselect) {
  const taken = nodes.map(({ x, y }) => ({ x, y, ...CARD }));
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const pairs = Map.groupBy(edges, (edge) => [edge.source, edge.target].sort().join("\n"));
  const lines = [...pairs.values()].flatMap((pair) =>
    pair.map((edge, index) => drawEdge(edge, byId, index - (pair.length - 1) / 2, taken)));
  const highlight = (id) => {
    for (const { edge, parts } of lines) {
      for (const part of parts) part.classList.toggle("near", edge.source === id || edge.target === id);
    }
  };
  const select = (node, card) => {
    picture.querySelector('[aria-current="true"]')?.setAttribute("aria-current", "false");
    card.setAttribute("aria-current", "true");
    onselect(node);
  };
  const { x, y, width, height } = boundsOf(nodes);
  const picture = svg("svg", { viewBox: `${x} ${y} ${width} ${height}`, width, height },
    svg("marker", { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, orient: "auto",
                    markerWidth: 9, markerHeight: 9, markerUnits: "userSpaceOnUse" },
      svg("path", { d: "M0 0L8 4L0 8z" })),
    lines.map(({ parts }) => parts[0]),
    nodes.map((node) => drawNode(node, node.id === selected, select, highlight)),
    lines.map(({ parts }) => parts[1]));
  return picture;
}

export function drawLegend({ nodes }, ...more) {
  const kinds = [...new Set(nodes.map((node) => node.kind))].sort();
  return h("div", { class: "legend" },
    kinds.map((kind) => h("span", { class: "kind", "data-kind": kind }, kind)),
    ["refuted", "doubtful"].filter((state) => nodes.some((node) => node.state === state))
      .map((state) => h("span", { class: `badge ${state}` }, state)),
    more);
}

/** In words, since a label that has no room is not drawn. */
export function edgesOf(node, { nodes, edges }) {
  const name = (id) => (id === node.id ? "this" : `“${nodes.find((each) => each.id === id).text.replace(/^(.{50}).+/s, "$1…")}”`);
  return edges.filter(({ source, target }) => [source, target].includes(node.id)).map(({ source, label, target }) =>
    h("p", { class: "quiet text" }, name(source), h("b", {}, ` ${label} `), name(target)));
}

function drawNode(node, isSelected, select, highlight) {
  const [enter, leave] = [() => highlight(node.id), () => highlight(null)];
  return svg("foreignObject", { x: node.x - CARD.width / 2, y: node.y - CARD.height / 2, ...CARD },
    h("button", { class: `node ${node.state}`, "data-kind": node.kind, title: node.text,
                  "aria-current": String(isSelected), onclick: (event) => select(node, event.currentTarget),
                  onpointerenter: enter, onfocus: enter, onpointerleave: leave, onblur: leave },
      h("span", { class: "caption" },
        h("span", { class: "kind" }, node.kind),
        node.state !== "fresh" && h("span", { class: `badge ${node.state}` }, node.state),
        node.unseen && h("span", { class: "unseen" }, `+${node.unseen}`)),
      h("span", { class: "words" }, node.text)));
}

/** Its label goes where nothing is `taken`, and takes that room. */
function drawEdge(edge, byId, lane, taken) {
  const [from, to] = [byId.get(edge.source), byId.get(edge.target)];
  const covered = (point) => [...byId.values()].some((node) => overlap({ ...node, ...CARD }, { ...point, width: 8, height: 8 }));
  const curves = DETOURS.map((detour) => curve(from, to, (lane + detour) * BEND));
  const faults = curves.map(({ at }) => STEPS.map(at).filter(covered).length);
  const { d, at } = curves[faults.indexOf(Math.min(...faults))];
  const size = { width: edge.label.length * LABEL.character, height: LABEL.height };
  const label = [0.5, 0.4, 0.6, ...STEPS].map(at).map(({ x, y }) => ({ x, y: from.y === to.y ? y - 9 : y, ...size }))
    .find((box) => !taken.some((other) => overlap(box, other)));
  if (label) taken.push(label);
  const doubt = edge.doubted ? "doubted" : "";
  const parts = [
    svg("path", { class: `edge ${doubt}`, d, "marker-end": "url(#arrow)" }),
    label && svg("text", { class: `edge-label ${doubt}`, x: label.x, y: label.y }, edge.label),
  ].filter(Boolean);
  return { edge, parts };
}

/** A curve between two cards' rims: its path, and the point `at` a share of its way. */
function curve(from, to, bend) {
  const [right, down] = [to.x - from.x, to.y - from.y];
  const aside = (from.id < to.id ? bend : -bend) / Math.hypot(right, down);
  const via = { x: from.x + right / 2 - down * aside, y: from.y + down / 2 + right * aside };
  const [start, end] = [rim(from, via), rim(to, via)];
  const along = (axis, t) => (1 - t) ** 2 * start[axis] + 2 * t * (1 - t) * via[axis] + t ** 2 * end[axis];
  return {
    d: `M${start.x} ${start.y}Q${via.x} ${via.y} ${end.x} ${end.y}`,
    at: (t) => ({ x: along("x", t), y: along("y", t) }),
  };
}

function overlap(one, other) {
  return Math.abs(one.x - other.x) < (one.width + other.width) / 2 && Math.abs(one.y - other.y) < (one.height + other.height) / 2;
}

/** Where the line from a card's centre towards a point leaves the card. */
function rim(node, towards) {
  const [right, down] = [towards.x - node.x, towards.y - node.y];
  const share = Math.min(CARD.width / 2 / Math.abs(right), CARD.height / 2 / Math.abs(down));
  return { x: node.x + right * share, y: node.y + down * share };
}

function boundsOf(nodes) {
  const along = (axis, size) => {
    const places = nodes.map((node) => node[axis]);
    const [least, most] = [Math.min(...places), Math.max(...places)];
    const extent = most - least + CARD[size] + 2 * MARGIN;
    return { [axis]: (least + most - extent) / 2, [size]: extent };
  };
  return { ...along("x", "width"), ...along("y", "height") };
}
