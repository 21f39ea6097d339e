// One memory: its text, code, causes, links and history.

import { actions, link, settlement, unlink } from "../actions.js";
import { call, get } from "../api.js";
import { anchorCard, badge, caption, card, day, groundCard, idLink, targetOf, visible } from "../cards.js";
import { action, choice, field, page, section, suggest } from "../controls.js";
import { h } from "../dom.js";
import { href } from "../navigation.js";
import { byId } from "./search.js";

const RELATIONS = ["caused_by", "led_to", "depends_on", "part_of", "relates_to", "contradicts", "supersedes"];
const OFFERED = 5;
const spoken = (relation) => relation.replaceAll("_", " ");

export async function memory(parameters) {
  const { memory: own, why, code, around, history } = await get(`explorer/memories/${encodeURIComponent(parameters.get("id"))}`);
  const { id } = own;
  const neighbour = (other) => around.memories.find((each) => each.id === other);
  return page(`Memory ${id.slice(0, 8)}`, "",
    h("article", { class: "card own item", tabindex: -1, "data-focus": true },
      caption(own),
      h("p", { class: "text" }, visible(own.text)),
      h("div", { class: "row quiet" },
        own.tags.map((tag) => badge(`#${tag}`)),
        `Confidence ${own.confidence.toFixed(2)} · version ${own.version}`,
        h("a", { href: href("graph", { id, selected: id }) }, "Show in the graph")),
      own.rests_on_stale.map((other) => h("div", { class: "quiet" }, "It rests on ", idLink(other), ", whose code has changed.")),
      own.grounds.map(groundCard),
      actions(own)),
    section("Conflicts", own.conflicts_with.filter(neighbour).map((other) => settlement("conflict", [own, neighbour(other)], code))),
    section("Anchors", own.anchors.map((each) => anchorCard(each, code[id].find(({ target }) => target === targetOf(each))))),
    section("Causal chain", causes(id, why, new Set())),
    section("Links", around.links.filter((each) => [each.source, each.target].includes(id)).map((each) => linked(own, each, neighbour))),
    section("Add a link", [linker(own)]),
    section("History", versions(own, history)));
}

/** A tree, in which a cause that is reached twice is followed only once. */
function causes(effect, why, followed) {
  if (followed.has(effect)) return [];
  followed.add(effect);
  return why.links.filter((each) => each.target === effect).map(({ source }) =>
    h("div", { class: "cause" },
      h("div", { class: "quiet" }, "because"),
      card(why.causes.find((each) => each.id === source)),
      causes(source, why, followed)));
}

function linked(own, { source, relation, target, label }, neighbour) {
  const [name, other] = [label || relation, neighbour(source === own.id ? target : source)];
  const remove = async () => {
    await unlink(source, name, target, own, other);
    const unlinked = await get(`memories/${own.id}`);
    return () => link(source, name, target, unlinked);
  };
  return h("div", { class: "entry" },
    h("span", { class: "quiet" }, source === own.id ? `this ${spoken(name)}` : `${spoken(name)} this`),
    card(other, h("div", { class: "row actions" }, action("Unlink", remove, "Unlinked."))));
}

function linker(own) {
  const relation = choice("relation", "Relation", RELATIONS.map((each) => [each, `this ${spoken(each).replace(/^(caused|part)/, "is $1")}`]));
  const offer = async (query) => {
    const known = await byId(query);
    const found = known ? [known] : (await call("POST", "recall", { query, limit: OFFERED })).hits.map(({ memory }) => memory);
    return found.filter(({ id }) => id !== own.id).map((other) =>
      card(other, h("div", { class: "row actions" }, action("Link", () => link(own.id, relation.value, other.id, own, other), "Linked."))));
  };
  const [input, list] = suggest(field("other", "Words or the id of another memory"), h("div", { class: "actions" }), offer);
  return h("div", {}, h("div", { class: "row" }, relation, input), list);
}

/** Versions, and what was said of them, newest first. */
function versions(own, history) {
  const rollBack = ({ version }) => action(`Roll back to version ${version}`,
    () => call("PATCH", `memories/${own.id}`, { version, seen: own.etag }), `Rolled back to version ${version}.`);
  const written = history.map((each, index) => ({
    at: each.version > 1 ? each.updated_at : each.created_at,
    what: each.id === own.id ? `Version ${each.version}` : ["Memory ", idLink(each.id), `, ${each.status}`],
    text: each.text,
    more: [
      each.version > 1 && history[index - 1] && differences(history[index - 1], each),
      each.id === own.id && each.version < own.version && own.status === "active" && h("div", { class: "actions" }, rollBack(each)),
    ],
  }));
  const said = own.evidence.filter(({ what }) => what !== "revised").map(({ at, what, author, note }) => (
    { at, what: author ? `${what} by ${author}` : what, text: note }));
  return [...written, ...said].reverse().sort((a, b) => new Date(b.at) - new Date(a.at)).map(({ at, what, text, more }) =>
    h("div", { class: "entry" },
      h("span", { class: "quiet" }, day(at, "short")),
      h("div", { class: "card" }, h("div", { class: "quiet" }, what), text && h("div", { class: "text" }, visible(text)), more)));
}

function differences(earlier, later) {
  const fields = ({ kind, tags, anchors, topic, private: isPrivate }) => (
    { Kind: kind, Tags: tags.join(", "), About: anchors.map(targetOf).join(", "), Topic: topic, Audience: isPrivate ? "private" : "shared" });
  const was = fields(earlier);
  return Object.entries(fields(later)).filter(([name, value]) => value !== was[name])
    .map(([name, value]) => h("div", { class: "quiet text" }, `${name}: ${was[name] || "none"} → ${value || "none"}`));
}
