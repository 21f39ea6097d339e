// The overview, or the graph around memories and files. Choosing a card expands it.

import { get, project } from "../api.js";
import { NOTHING_YET, withIds } from "../cards.js";
import { empty, finder, notify, page, placeField, refusal, withCode } from "../controls.js";
import { h, put } from "../dom.js";
import { drawGraph, drawLegend, edgesOf } from "../drawing.js";
import { href } from "../navigation.js";

const RETIRED = ["superseded", "archived"];

export async function graph(parameters) {
  let wanted = Object.fromEntries(["id", "file", "expand"].map((name) => [name, parameters.getAll(name)]));
  const isOverview = wanted.id.length + wanted.file.length === 0;
  const [picture, totals] = await Promise.all([get("explorer/graph", wanted).catch((error) => error), isOverview && get("explorer/totals")]);
  if (picture.nodes?.length === 0) return page(project.name, "", empty(NOTHING_YET));

  const [count, legend, panel] = [h("span", { class: "quiet" }), h("div"), h("aside", { "aria-label": "Selected" })];
  const frame = (...stage) => h("div", { class: "graph" },
    h("header", {},
      h("h1", {}, isOverview ? project.name : "Graph"),
      isOverview && health(totals),
      finder("graph", "Show", placeField("file", "Around a file or folder", wanted.file[0]))),
    stage);
  if (picture instanceof Error) return frame(refusal(picture));

  let shown = picture;
  const describe = (selected) => {
    const memories = shown.nodes.filter(({ kind, state }) => kind !== "file" && !RETIRED.includes(state));
    put(count, `${memories.length} of ${shown.total.toLocaleString()} active memories. Choose a card to read and expand it, or `,
      h("a", { href: href("timeline", { status: "active" }) }, "list them all"), ".");
    put(legend, drawLegend(shown, count));
    put(panel, selected && details(selected, shown));
  };
  const onselect = async (node) => {
    describe(node);
    if (node.unseen) {
      const wider = { ...wanted, expand: [...wanted.expand, node.id] };
      try {
        [shown, wanted] = [await get("explorer/graph", wider), wider];
      } catch (error) {
        return notify(error.message, { isError: true });
      }
      drawing.redraw(shown, node.id);
      describe(node);
    }
    if (panel.isConnected) history.replaceState(history.state, "", href("graph", { ...wanted, selected: node.id }));
  };
  const selected = picture.nodes.find((node) => node.id === parameters.get("selected"));
  const drawing = drawGraph(picture, { selected: selected?.id, onselect });
  describe(selected);
  return frame(h("div", { class: "stage" }, drawing.element, panel), legend);
}

function health({ refuted, doubtful }) {
  if (project.warning) return h("span", { class: "warning" }, withCode(project.warning));
  if (!refuted && !doubtful) return h("span", { class: "quiet" }, "Nothing is refuted or in doubt.");
  return h("a", { class: "row", href: href("review") },
    refuted && h("span", { class: "badge refuted" }, `${refuted} refuted`),
    doubtful && h("span", { class: "badge doubtful" }, `${doubtful} doubtful`),
    "Review them");
}

function details(node, picture) {
  const [id, file] = node.kind === "file" ? [null, node.id.replace(/^file:/, "")] : [node.id];
  return [
    h("span", { class: "kind", "data-kind": node.kind }, node.kind),
    h("p", { class: "text" }, file ?? node.text),
    id && node.remarks.map((remark) => h("p", { class: "quiet text" }, withIds(remark))),
    h("div", { class: "row" },
      id && h("a", { href: href("memory", { id }) }, "Open"),
      file && node.state !== "gone" && h("a", { href: href("impact", { target: file }) }, "Impact"),
      h("a", { href: href("graph", { id, file, selected: node.id }) }, "Centre here")),
    edgesOf(node, picture),
  ];
}
