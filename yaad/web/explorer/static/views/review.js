// What needs judgement, worst first, with the grounds beside each memory.

import { actions, etagsOf, settlement } from "../actions.js";
import { call, get, project } from "../api.js";
import { card, counted, groundCard, targetOf } from "../cards.js";
import { action, button, empty, page, withCode } from "../controls.js";
import { h } from "../dom.js";
import { href, refresh } from "../navigation.js";

const AT_A_TIME = 20;
const KEYS = "`j` `k` move · `c` confirm · `e` edit · `f` forget · `a` confirm the group · `1` `2` `b` settle a pair · `u` undo";

export async function review(parameters) {
  const [limit, withNearby] = [Number(parameters.get("limit")) || AT_A_TIME, parameters.has("nearby")];
  const { groups, total, nearby, code } = await get("explorer/agenda", { limit, nearby: withNearby });
  const widen = (more) => () => {
    history.replaceState(history.state, "", href("review", { limit, nearby: withNearby, ...more }));
    refresh();
  };
  const content = page("Review", total ? `${counted(total, "thing")} to judge, the worst first.` : "",
    project.warning && h("p", { class: "warning" }, withCode(project.warning)),
    total && h("p", { class: "quiet keys" }, withCode(KEYS)),
    groups.map((each) => group(each, code)),
    !total && !project.warning && empty("Nothing needs review. A memory comes here when its code changes or another contradicts it."),
    h("p", { class: "row" },
      total > limit && button(`Show more: ${limit} of ${total} are shown`, widen({ limit: limit + 5 * AT_A_TIME })),
      nearby && button(`Show the ${nearby} whose code changed only nearby`, widen({ nearby: true, limit: total + AT_A_TIME }))));
  content.querySelector(".item")?.setAttribute("data-focus", "");
  return content;
}

function group({ title, kind, concerns, total }, code) {
  const outrun = concerns.filter((each) => each.kind === "stale").map(({ memories }) => memories[0]);
  const confirm = () => call("POST", "explorer/confirm", etagsOf(outrun));
  return h("section", { class: `concerns ${kind}`, "aria-label": title },
    h("header", { class: "row" },
      h("h2", {}, title, h("span", { class: "quiet" }, total > concerns.length ? `${concerns.length} of ${total}` : String(total))),
      outrun.length > 1 && action(`Confirm these ${outrun.length}`, confirm, `Confirmed ${outrun.length}.`, { key: "a" })),
    concerns.map(({ kind, reason, memories }) =>
      memories.length > 1 ? settlement(kind, memories, code) : single(memories[0], reason)));
}

function single(memory, reason) {
  const about = memory.anchors.map((anchor) => h("div", { class: "quiet" }, h("code", {}, targetOf(anchor))));
  return h("div", { class: "item beside", tabindex: -1 },
    card(memory, about, reason && h("div", { class: "quiet text" }, reason), actions(memory)),
    memory.grounds.length && h("div", {}, memory.grounds.map(groundCard)));
}
