// How a memory and its code look, in every view.

import { choice } from "./controls.js";
import { h } from "./dom.js";
import { href } from "./navigation.js";

const KINDS = "decision convention bug spec task skill preference fact event summary".split(" ");
const CHANGES = { body: "Changed", signature: "Changed its signature", gone: "Removed" };
const DIFF_LINES = { "+": "added", "-": "removed", "@": "hunk" };
const HIDDEN_CHARACTERS = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

export const NOTHING_YET = 'Nothing is remembered yet. Start with `yaad remember "…" --about path/to/file`.';

/** What an agent would read and a person would miss is shown as an escape. */
export function visible(text) {
  return text.replace(HIDDEN_CHARACTERS, (each) => `\\u{${each.codePointAt(0).toString(16)}}`);
}

export function day(moment) {
  return new Date(moment).toLocaleDateString(undefined, { dateStyle: "medium" });
}

export function kindChoice(chosen, any) {
  const options = KINDS.map((kind) => [kind, kind]);
  return choice("kind", "Kind", any ? [["", any], ...options] : options, chosen);
}

export function badge(word) {
  return h("span", { class: `badge ${word}` }, word.replaceAll("_", " "));
}

export function caption(memory) {
  const words = [
    memory.severity !== "nearby" && memory.severity,
    memory.status !== "active" && memory.status,
    memory.conflicts_with.length && "contradicted",
    memory.pinned && "pinned",
    memory.private && "private",
    memory.derived && "derived",
    memory.scope !== "project" && `${memory.scope}_scope`,
    memory.state,
  ];
  const by = [memory.author, memory.origin && `from ${memory.origin}`, day(memory.created_at)];
  return h("div", { class: "caption row" },
    h("span", { class: "kind", "data-kind": memory.kind }, memory.kind),
    words.filter(Boolean).map(badge),
    h("span", { class: "quiet" }, by.filter(Boolean).join(" · ")));
}

export function card(memory, ...more) {
  return h("article", { class: "card" },
    caption(memory),
    h("a", { class: "text", href: href("memory", { id: memory.id }) }, visible(memory.text)),
    more);
}

export function fileLink(path, symbol) {
  const target = symbol ? `${path}::${symbol}` : path;
  return h("a", { href: href("impact", { target }) }, h("code", {}, target));
}

export function anchorCard({ path, symbol, state, change }) {
  const where = change?.commit
    ? `in ${change.commit.slice(0, 7)} by ${change.author}, ${day(change.at)}: ${change.subject}`
    : "in the working tree";
  return h("div", { class: "card" },
    h("div", { class: "row" },
      state === "gone" ? h("code", {}, symbol ? `${path}::${symbol}` : path) : fileLink(path, symbol),
      badge(state)),
    change && h("div", { class: "quiet" }, `${CHANGES[change.what]} ${where}`),
    change?.diff && diff(change.diff));
}

function diff(text) {
  const lines = visible(text).replace(/^--- .*\n\+\+\+ .*\n/, "").split("\n");
  return h("pre", { class: "diff", tabindex: 0 },
    lines.map((line) => h("span", { class: DIFF_LINES[line[0]] }, `${line}\n`)));
}
