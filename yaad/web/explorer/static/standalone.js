// The page that `yaad graph --format html` writes. Its graph is in the page itself.

import { h, put } from "./dom.js";
import { drawGraph, drawLegend, edgesOf } from "./drawing.js";

const graph = JSON.parse(document.getElementById("data").textContent);
const panel = h("aside", { "aria-live": "polite" });
const onselect = (node) =>
  put(panel,
    h("span", { class: "kind", "data-kind": node.kind }, node.kind),
    h("p", { class: "text" }, node.text),
    node.remarks.map((remark) => h("p", { class: "quiet" }, remark)),
    edgesOf(node, graph));

document.body.append(
  h("main", { class: "graph" },
    h("header", {},
      h("h1", {}, "yaad"),
      h("span", { class: "quiet" }, "Choose a card to read it.")),
    h("div", { class: "stage" }, drawGraph(graph, { onselect }).element, panel),
    drawLegend(graph)));
