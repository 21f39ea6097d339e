// The brief, exactly as an agent gets it, and what did not fit.

import { get } from "../api.js";
import { NOTHING_YET, card, fileLink, withIds } from "../cards.js";
import { empty, field, finder, page, refusal, section } from "../controls.js";
import { h } from "../dom.js";
import { href } from "../navigation.js";

export async function brief(parameters) {
  const [task, budget] = [parameters.get("task"), parameters.get("budget")];
  return page("Brief", "What an agent reads at the start of a session.",
    finder("brief", "Show",
      field("task", "The agent's task, if any", task),
      field("budget", "Tokens", budget, { type: "number", min: 1 })),
    await get("context", { task, budget }).then(shown).catch(refusal));
}

async function shown({ text, tokens, omitted, ids, left_out, files }) {
  const next = await Promise.all(left_out.map((id) => get(`memories/${id}`)));
  return [
    ids.length + omitted === 0 && empty(NOTHING_YET),
    h("p", { class: "quiet" }, `Tokens: about ${tokens}. Memories: ${ids.length} shown, ${omitted} left out. `,
      omitted && h("a", { href: href("timeline", { status: "active" }) }, "The timeline has them all.")),
    h("pre", { class: "card text" }, withIds(text)),
    section("Where to start", files.map(({ path, symbols, reasons }) =>
      h("div", { class: "line" },
        h("span", {}, fileLink(path), symbols.map((symbol) => h("div", { class: "quiet" }, h("code", {}, symbol)))),
        h("span", { class: "quiet" }, withIds(reasons.join("; "))))), 10),
    section("Next in line", next.map((each) => card(each)), 5),
  ];
}
