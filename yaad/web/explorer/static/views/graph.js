// The overview, or the graph around memories and files. Choosing a card expands it.

import { get } from "../api.js";
import { NOTHING_YET } from "../cards.js";
import { empty, field, finder, page } from "../controls.js";
import { h, put } from "../dom.js";
import { drawGraph, drawLegend } from "../drawing.js";
import { go, href } from "../navigation.js";

const RETIRED = ["superseded", "archived"];

export async function graph(parameters) {
  const [id, file] = [parameters.getAll("id"), parameters.getAll("file")];
  const overview = parameters.has("overview") || id.length + file.length === 0;
  const picture = await get("explorer/graph", { id, file, overview });
  if (!picture.nodes.length) return page("Graph", "", empty(NOTHING_YET));

  const selected = picture.nodes.find((node) => node.id === parameters.get("selected"));
  const panel = h("aside", { "aria-label": "Selected" }, selected && details(selected));
  const onselect = (node) => {
    const state = { id, file, overview, selected: node.id };
    const [[name, value]] = Object.entries(centre(node));
    if (node.unseen) return go("graph", { ...state, [name]: [...state[name], value] });
    history.replaceState(null, "", href("graph", state));
    put(panel, details(node));
  };
  const drawing = drawGraph(picture, { selected: selected?.id, onselect });
  drawing.querySelector('[aria-current="true"]')?.setAttribute("data-focus", "");

  const shown = picture.nodes.filter(({ kind, state }) => kind !== "file" && !RETIRED.includes(state));
  const count = `${shown.length} of ${picture.total.toLocaleString()} active memories`;
  return h("div", { class: "graph" },
    h("header", {},
      h("h1", {}, overview ? "Overview" : "Graph"),
      h("span", { class: "quiet" }, `${count}. Choose a card to read and expand it.`),
      finder("graph", "Show", field("file", "Around a file", overview ? "" : file[0]))),
    h("div", { class: "stage" }, drawing, panel),
    drawLegend(picture));
}

function centre(node) {
  return node.kind === "file" ? { file: node.id.replace(/^file:/, "") } : { id: node.id };
}

function details(node) {
  const { id, file } = centre(node);
  return [
    h("span", { class: "kind", "data-kind": node.kind }, node.kind),
    h("p", { class: "text" }, file ?? node.text),
    id && node.remarks.map((remark) => h("p", { class: "quiet text" }, remark)),
    h("div", { class: "row" },
      id ? h("a", { href: href("memory", { id }) }, "Open")
         : h("a", { href: href("impact", { target: file }) }, "Impact"),
      h("a", { href: href("graph", { id, file, selected: node.id }) }, "Centre here")),
  ];
}
