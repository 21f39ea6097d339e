// One memory: its text, code, causes, links and history.

import { get } from "../api.js";
import { anchorCard, badge, caption, card, day, visible } from "../cards.js";
import { page, section } from "../controls.js";
import { h } from "../dom.js";
import { actions } from "../editing.js";
import { href } from "../navigation.js";

const MOST_LINKS = 30;

export async function memory(parameters) {
  const own = await get(`explorer/diffs/${encodeURIComponent(parameters.get("id"))}`);
  const { id } = own;
  const [why, around, history] = await Promise.all([
    get(`explorer/causes/${id}`),
    get(`memories/${id}/subgraph`, { depth: 1 }),
    get(`memories/${id}/history`, { limit: 1000 }),
  ]);
  return page(`Memory ${id.slice(0, 8)}`, "",
    h("article", { class: "card own" },
      caption(own),
      h("p", { class: "text" }, visible(own.text)),
      h("div", { class: "row quiet" },
        own.tags.map((tag) => badge(`#${tag}`)),
        `Confidence ${own.confidence.toFixed(2)} · version ${own.version}`,
        h("a", { href: href("graph", { id, selected: id }) }, "Show in the graph")),
      own.rests_on_stale.map((other) =>
        h("div", { class: "quiet" }, "It rests on the stale memory ",
          h("a", { href: href("memory", { id: other }) }, other.slice(0, 8)))),
      actions(own)),
    section("Anchors", own.anchors.map(anchorCard)),
    section("Causal chain", causes(id, why, new Set())),
    section("Links", links(id, around)),
    section("History", versions(own, history.items)));
}

/** A tree, in which a cause that is reached twice is followed only once. */
function causes(effect, why, followed) {
  if (followed.has(effect)) return [];
  followed.add(effect);
  return why.links.filter((link) => link.target === effect).map(({ source }) =>
    h("div", { class: "cause" },
      h("div", { class: "quiet" }, "because"),
      card(why.causes.find((each) => each.id === source)),
      causes(source, why, followed)));
}

function links(id, { memories, links }) {
  const own = links.filter((link) => link.source === id || (link.target === id && link.relation !== "led_to"));
  const rows = own.slice(0, MOST_LINKS).map(({ source, relation, target, label }) => {
    const name = label || relation.replaceAll("_", " ");
    return h("div", { class: "entry" },
      h("span", { class: "quiet" }, source === id ? `this ${name}` : `${name} this`),
      card(memories.find((each) => each.id === (source === id ? target : source))));
  });
  const more = own.length - rows.length;
  return more ? [...rows, h("p", { class: "quiet" }, `And ${more} more.`)] : rows;
}

/** Versions, and what was said of them, newest first. */
function versions(own, history) {
  const written = history.map((each) => ({
    at: each.version > 1 ? each.updated_at : each.created_at,
    what: each.id === own.id
      ? `Version ${each.version}`
      : h("a", { href: href("memory", { id: each.id }) }, `Memory ${each.id.slice(0, 8)}, ${each.status}`),
    text: each.text,
  }));
  const said = own.evidence.filter(({ what }) => what !== "revised").map(({ at, what, author, note }) => (
    { at, what: author ? `${what} by ${author}` : what, text: note }));
  return [...written, ...said].reverse().sort((a, b) => new Date(b.at) - new Date(a.at)).map(({ at, what, text }) =>
    h("div", { class: "entry" },
      h("span", { class: "quiet" }, day(at)),
      h("div", { class: "card" }, h("div", { class: "quiet" }, what), text && h("div", { class: "text" }, visible(text)))));
}
