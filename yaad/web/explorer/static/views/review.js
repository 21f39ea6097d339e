// What needs judgement, with the code's diff beside each stale memory.

import { call, get, queryOf } from "../api.js";
import { anchorCard, card } from "../cards.js";
import { action, empty, page } from "../controls.js";
import { h } from "../dom.js";
import { actions } from "../editing.js";

const AT_A_TIME = 20;
const TITLES = {
  stale: "The code has changed",
  conflict: "Conflict",
  duplicate: "Duplicate",
  doubted: "Doubted",
  silent: "Long silent",
};

export async function review() {
  const { items, next_offset } = await get("review", { limit: AT_A_TIME });
  return page("Review", "What needs your judgement, the most pressing first.",
    await Promise.all(items.map(concern)),
    next_offset && empty("More will appear as you settle these."),
    !items.length && empty("Nothing needs review. A memory comes here when its code changes or another contradicts it."));
}

async function concern({ kind, reason, memories }) {
  const [first, second] = memories;
  const { anchors } = kind === "stale" ? await get(`explorer/diffs/${first.id}`) : { anchors: [] };
  const changed = anchors.filter((anchor) => anchor.change);
  return h("section", { class: "concern" },
    h("h2", {}, TITLES[kind] ?? kind, kind !== "stale" && h("span", { class: "quiet" }, reason)),
    h("div", { class: "beside" },
      second
        ? [card(first, keep(kind, first, second)), card(second, keep(kind, second, first))]
        : [card(first, actions(first)), changed.length && h("div", {}, changed.map(anchorCard))]),
    second && action("Both hold", () => keepBoth(kind, first.id, second.id), "Both are kept."));
}

function keep(kind, kept, other) {
  const write = () => kind === "duplicate"
    ? call("POST", `memories/${kept.id}/merge`, { other: other.id })
    : call("POST", "links", { source: kept.id, relation: "supersedes", target: other.id });
  return h("div", { class: "row actions" }, action("Keep this one", write, "It supersedes the other."));
}

function keepBoth(kind, source, target) {
  return kind === "duplicate"
    ? call("POST", "links", { source, relation: "relates_to", target })
    : call("DELETE", `links${queryOf({ source, relation: "contradicts", target })}`);
}
