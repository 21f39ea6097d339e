// The changes that can be made to memories. Each says what the user has `seen`.

import { call, get, queryOf } from "./api.js";
import { card, excerptCard } from "./cards.js";
import { action, button } from "./controls.js";
import { h } from "./dom.js";
import { draftOf } from "./drafts.js";
import { revisionForm } from "./editor.js";

const post = ({ id, etag }, verb) => call("POST", `memories/${id}/${verb}${queryOf({ seen: etag })}`);
const again = ({ id }) => get(`memories/${id}`);

export function link(source, relation, target, ...seen) {
  return call("POST", "links", { source, relation, target, seen: seen.map(({ etag }) => etag) });
}

export function unlink(source, relation, target, ...seen) {
  return call("DELETE", `links${queryOf({ source, relation, target, seen: seen.map(({ etag }) => etag) })}`);
}

export function actions(memory) {
  const { id, etag, status, pinned, severity } = memory;
  const forget = async () => {
    await call("DELETE", `memories/${id}${queryOf({ seen: etag })}`);
    const forgotten = await again(memory);
    return () => post(forgotten, "restore");
  };
  const close = () => {
    form.replaceWith(row);
    row.querySelector("[aria-keyshortcuts=e]")?.focus();
  };
  const edit = () => {
    row.replaceWith((form = revisionForm(memory, close)));
    form.elements.text.focus();
  };
  const row = h("div", { class: "row actions" },
    status === "active" && [
      action("Confirm", () => post(memory, "confirm"), "Confirmed: it is true of today's code.",
        { key: "c", class: severity && severity !== "refuted" && "primary" }),
      button("Edit", edit, { key: "e", class: severity === "refuted" && "primary" }),
      pinned
        ? action("Unpin", () => post(memory, "unpin"), "Unpinned.", { key: "p" })
        : action("Pin", () => post(memory, "pin"), "Pinned: it comes first in every brief.", { key: "p" }),
    ],
    status === "superseded" &&
      action("Bring back", () => unlink(memory.superseded_by[0], "supersedes", id, memory), "It is no longer superseded by that one."),
    status === "archived"
      ? action("Restore", () => post(memory, "restore"), "Restored.")
      : action("Forget", forget, "Forgotten. The timeline lists it as archived.", { key: "f", class: "danger" }));
  let form = draftOf(id) && revisionForm(memory, close);
  return form || row;
}

/** Those that conflict or are duplicates, side by side, with the `code` of each. */
export function settlement(kind, group, code) {
  const keep = (one) => async () => {
    const rivals = kind === "conflict";
    const links = await call("POST", `explorer/keep${queryOf({ one, rivals })}`, etagsOf(group));
    let settled = [await again({ id: links[0].source })];
    return async () => {
      for (const { source, relation, target } of links) {
        await (rivals && !one ? link : unlink)(source, relation, target, ...settled.filter(({ id }) => [source, target].includes(id)));
        settled = [];
      }
    };
  };
  return h("div", { class: "item", tabindex: -1 },
    h("div", { class: "beside" }, group.map((memory, place) =>
      h("div", {},
        card(memory, h("div", { class: "row actions" },
          action("Keep this one", keep(memory.id), "It supersedes the rest.", { key: String(place + 1) }))),
        code[memory.id]?.map(excerptCard)))),
    action(group.length > 2 ? "All hold" : "Both hold", keep(), group.length > 2 ? "All are kept." : "Both are kept.", { key: "b" }));
}

export function etagsOf(memories) {
  return Object.fromEntries(memories.map(({ id, etag }) => [id, etag]));
}
