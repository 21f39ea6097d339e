// How a memory and its code look, in every view.

import { choice } from "./controls.js";
import { h } from "./dom.js";
import { href } from "./navigation.js";

const KINDS = "decision convention bug spec task skill preference fact event summary".split(" ");
const CHANGES = { body: "Changed", signature: "Changed its signature", gone: "Removed" };
const DIFF_LINES = { "+": "added", "-": "removed", "@": "hunk" };
const HIDDEN_CHARACTERS = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

export const NOTHING_YET = "Nothing is remembered yet. Write a memory under New; read your decision records, " +
  "rule files and history with `yaad import --discover`; or let your agent remember, after `yaad setup`.";

/** What an agent would read and a person would miss is shown as an escape. */
export function visible(text) {
  return text.replace(HIDDEN_CHARACTERS, (each) => `\\u{${each.codePointAt(0).toString(16)}}`);
}

export function day(moment, timeStyle) {
  return new Date(moment).toLocaleString(undefined, { dateStyle: "medium", timeStyle });
}

export function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString()} ${count === 1 ? one : many}`;
}

export function targetOf({ path, symbol }) {
  return symbol ? `${path}::${symbol}` : path;
}

export function kindChoice(chosen, any) {
  const options = KINDS.map((kind) => [kind, kind]);
  return choice("kind", "Kind", any ? [["", any], ...options] : options, chosen);
}

export function badge(word) {
  return h("span", { class: `badge ${word}` }, word.replaceAll("_", " "));
}

export function idLink(id) {
  return h("a", { href: href("memory", { id }) }, id.slice(0, 8));
}

/** yaad's own words, with the ids in them as links. */
export function withIds(text) {
  return visible(text).split(/\b([0-9a-f]{8})\b/).map((part, index) => (index % 2 ? idLink(part) : part));
}

export function caption(memory) {
  const words = [
    memory.severity !== "nearby" && memory.severity,
    memory.status === "archived" && "archived",
    memory.conflicts_with.length && (memory.borne_out.includes(memory.id) ? "borne_out_by_the_code" : "contradicted"),
    memory.pinned && "pinned",
    memory.private && "private",
    memory.derived && (memory.proposed ? "proposed" : "derived"),
    memory.scope !== "project" && `${memory.scope}_scope`,
    memory.state,
  ];
  const revised = memory.version > 1 && `revised ${day(memory.updated_at)}`;
  const by = [memory.author, memory.origin && `from ${memory.origin}`, day(memory.created_at), revised];
  return h("div", { class: "caption row" },
    h("span", { class: "kind", "data-kind": memory.kind }, memory.kind),
    words.filter(Boolean).map(badge),
    memory.superseded_by.map((id) => h("span", { class: "badge" }, "superseded by ", idLink(id))),
    h("span", { class: "quiet" }, by.filter(Boolean).join(" · ")));
}

export function card(memory, ...more) {
  return h("article", { class: "card" },
    caption(memory),
    h("a", { class: "text", href: href("memory", { id: memory.id }) }, visible(memory.text)),
    more);
}

export function fileLink(path, symbol) {
  const target = targetOf({ path, symbol });
  return h("a", { href: href("impact", { target }) }, h("code", {}, target));
}

/** The few lines that bear on the claim, as they were and as they are. */
export function groundCard({ path, line, before, after, reason, commit }) {
  const signed = (sign, code) => (code ? code.split("\n").map((each) => `${sign} ${each}`) : []);
  return h("div", { class: "card ground" },
    h("div", { class: "text" }, withIds(reason)),
    h("div", { class: "quiet" }, h("code", {}, `${path}:${line}`), commit && ` in ${commit.slice(0, 7)}`),
    listing([...signed("-", before), ...signed("+", after)]));
}

export function excerptCard({ target, line, code, length }) {
  const lines = code.split("\n");
  return h("div", { class: "card" },
    fileLink(target),
    h("span", { class: "quiet" }, ` today, from line ${line}`, length > lines.length && `: ${lines.length} of ${length} lines`),
    listing(lines.map((each) => ` ${each}`)));
}

export function anchorCard(anchor, excerpt) {
  const { path, symbol, state, change } = anchor;
  if (state === "unchanged" && excerpt) return excerptCard(excerpt);
  const where = change?.commit
    ? `in ${change.commit.slice(0, 7)} by ${change.author}, ${day(change.at)}: ${change.subject}`
    : "in the working tree";
  return h("div", { class: "card" },
    h("div", { class: "row" }, state === "gone" ? h("code", {}, targetOf(anchor)) : fileLink(path, symbol), badge(state)),
    change && h("div", { class: "quiet text" }, `${CHANGES[change.what]} ${where}`),
    change?.diff && h("details", {}, h("summary", { class: "quiet" }, "The whole change"),
      listing(change.diff.replace(/^--- .*\n\+\+\+ .*\n/, "").split("\n"))));
}

function listing(lines) {
  return lines.length > 0 && h("pre", { class: "diff" },
    lines.map((line) => h("span", { class: DIFF_LINES[line[0]] }, `${visible(line)}\n`)));
}
