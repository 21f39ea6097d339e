// Memories by day, newest first.

import { get } from "../api.js";
import { NOTHING_YET, card, day, kindChoice } from "../cards.js";
import { choice, empty, finder, page } from "../controls.js";
import { h } from "../dom.js";
import { href } from "../navigation.js";

const PAGE = 50;
const STATUSES = [["", "Any status"], ...["active", "superseded", "archived"].map((each) => [each, each])];

export async function timeline(parameters) {
  const [kind, status] = [parameters.get("kind"), parameters.get("status")];
  const offset = Number(parameters.get("offset"));
  const { items, next_offset } = await get("memories", { kinds: kind, status: status || "all", limit: PAGE, offset });
  const turn = (label, to) => h("a", { href: href("timeline", { kind, status, offset: to }) }, label);
  return page("Timeline", "What was learned, newest first.",
    finder("timeline", "Filter", kindChoice(kind, "Any kind"), choice("status", "Status", STATUSES, status)),
    [...Map.groupBy(items, (memory) => day(memory.created_at))].map(([date, memories]) =>
      h("div", { class: "entry" }, h("span", { class: "quiet" }, date), h("div", {}, memories.map((each) => card(each))))),
    !items.length && empty(kind || status || offset ? "No memory passes this filter." : NOTHING_YET),
    h("p", { class: "row" },
      offset && turn("← Newer", Math.max(offset - PAGE, 0)),
      next_offset && turn("Older →", next_offset)));
}
