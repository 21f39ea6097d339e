// What a change to a file or symbol would reach.

import { get } from "../api.js";
import { card, counted, fileLink, withIds } from "../cards.js";
import { empty, finder, page, placeField, refusal, section } from "../controls.js";
import { h } from "../dom.js";
import { href } from "../navigation.js";

const ALL = 100000;

export async function impact(parameters) {
  const target = parameters.get("target")?.trim();
  return page("Impact", "The memories, files and tests that a change would reach.",
    finder("impact", "Show", placeField("target", "A file or symbol", target, { "data-focus": !target })),
    target
      ? await reached(target).catch(refusal)
      : empty("Give a path from the project's root, such as `src/client.py` or `src/client.py::send`."));
}

async function reached(target) {
  const { memories, files, tests, unanalysed } = await get("impact", { targets: target, limit: ALL });
  const totals = [counted(memories.length, "memory", "memories"), counted(files.length, "file"), counted(tests.length, "test")];
  return [
    h("p", { class: "row" },
      h("span", { class: "quiet" }, totals.join(" · ")),
      h("a", { href: href("graph", { file: target }) }, "Show in the graph"),
      h("a", { href: href("remember", { about: target }) }, "Remember something about it")),
    unanalysed.length && h("p", { class: "warning" }, `Files that yaad cannot read may depend on ${unanalysed.join(", ")}.`),
    section("Memories", memories.map(({ memory, reason }) => card(memory, h("div", { class: "quiet text" }, withIds(reason)))), 3),
    section("Files", files.map(({ path, reasons }) =>
      h("div", { class: "line" }, fileLink(path), h("span", { class: "quiet" }, reasons.join("; ")))), 15),
    section("Tests to run", tests.map((path) => h("div", { class: "line" }, fileLink(path))), 10),
  ];
}
