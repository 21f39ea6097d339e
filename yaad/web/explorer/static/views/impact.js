// What a change to a file or symbol would reach.

import { get } from "../api.js";
import { badge, card, fileLink } from "../cards.js";
import { empty, field, finder, page, refusal, section } from "../controls.js";
import { h } from "../dom.js";
import { href } from "../navigation.js";

export async function impact(parameters) {
  const target = parameters.get("target")?.trim();
  return page("Impact", "The memories, files and tests that a change would reach.",
    finder("impact", "Show", field("target", "A file or symbol", target, { "data-focus": true })),
    target
      ? await reached(target).catch(refusal)
      : empty("Give a path from the project's root, such as `src/client.py` or `src/client.py::send`."));
}

async function reached(target) {
  const { memories, files, tests, unanalysed } = await get("impact", { targets: target });
  const rows = files.map(({ path, reasons }) =>
    h("tr", {},
      h("td", {}, fileLink(path), " ", tests.includes(path) && badge("test")),
      h("td", { class: "quiet" }, reasons.join("; "))));
  return [
    h("p", {}, h("a", { href: href("graph", { file: target }) }, "Show in the graph")),
    unanalysed.length && empty(`yaad cannot know what imports ${unanalysed.join(", ")}.`),
    section("Memories", memories.map(({ memory, reason }) => card(memory, h("div", { class: "quiet" }, reason)))),
    section("Files", rows.length ? [h("table", {}, rows)] : []),
    section("Tests to run", tests.map((path) => h("div", {}, fileLink(path)))),
    !memories.length && !files.length && empty("No memory and no other file is known to depend on it."),
  ];
}
