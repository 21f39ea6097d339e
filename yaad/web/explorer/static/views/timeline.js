// Memories by day, newest first.

import { get } from "../api.js";
import { NOTHING_YET, card, day, kindChoice } from "../cards.js";
import { choice, empty, field, finder, page } from "../controls.js";
import { h } from "../dom.js";
import { href } from "../navigation.js";

const PAGE = 50;
const STATUSES = [["", "Any status"], ...["active", "superseded", "archived"].map((each) => [each, each])];

export async function timeline(parameters) {
  const [kind, status, date] = ["kind", "status", "date"].map((name) => parameters.get(name));
  const offset = Number(parameters.get("offset"));
  const until = date && new Date(`${date}T23:59:59.999`).toJSON();
  const { memories, total } = await get("explorer/timeline", { kinds: kind, status, until, limit: PAGE, offset });
  const turn = (label, to) => h("a", { href: href("timeline", { kind, status, date, offset: to }) }, label);
  return page("Timeline", "What was learned, newest first.",
    finder("timeline", "Filter",
      kindChoice(kind, "Any kind"), choice("status", "Status", STATUSES, status),
      h("label", { class: "row quiet" }, "Back from", field("date", "Back from", date, { type: "date" }))),
    [...Map.groupBy(memories, (memory) => day(memory.created_at))].map(([date, some]) =>
      h("div", { class: "entry" }, h("span", { class: "quiet" }, date), h("div", {}, some.map((each) => card(each))))),
    !memories.length && empty(kind || status || date || offset ? "No memory passes this filter." : NOTHING_YET),
    memories.length && h("p", { class: "row" },
      offset && turn("← Newer", Math.max(offset - PAGE, 0)),
      h("span", { class: "quiet" }, `${offset + 1} to ${offset + memories.length} of ${total.toLocaleString()}`),
      offset + PAGE < total && turn("Older →", offset + PAGE)));
}
