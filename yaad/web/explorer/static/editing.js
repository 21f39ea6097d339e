// The changes that can be made to one memory.

import { call } from "./api.js";
import { kindChoice } from "./cards.js";
import { action, attempt, button, notify } from "./controls.js";
import { h } from "./dom.js";
import { refresh } from "./navigation.js";

export function actions(memory) {
  const post = (verb) => () => call("POST", `memories/${memory.id}/${verb}`);
  if (memory.status === "archived") {
    return h("div", { class: "row actions" }, action("Restore", post("restore"), "Restored."));
  }
  const isDoubted = memory.freshness !== "fresh";
  const row = h("div", { class: "row actions" },
    memory.status === "active" && [
      action("Confirm", post("confirm"), "Confirmed: it is true of today's code.", { class: isDoubted && "primary" }),
      button("Edit", () => edit(memory, row)),
      memory.pinned
        ? action("Unpin", post("unpin"), "Unpinned.")
        : action("Pin", post("pin"), "Pinned: it comes first in every brief."),
    ],
    action("Forget", () => call("DELETE", `memories/${memory.id}`),
      "Forgotten. The timeline lists it as archived, and it can be restored.", { class: "danger" }));
  return row;
}

function edit(memory, row) {
  const listed = (text, separator) => text.split(separator).map((each) => each.trim()).filter(Boolean);
  const targets = memory.anchors.map(({ path, symbol }) => (symbol ? `${path}::${symbol}` : path));
  const labelled = (label, control) => h("label", {}, h("span", { class: "quiet" }, label), control);
  const values = () => {
    const { text, kind, tags, about } = form.elements;
    return { text: text.value, kind: kind.value, tags: listed(tags.value, ","), about: listed(about.value, "\n") };
  };
  const close = () => {
    form.replaceWith(row);
    row.querySelector("button:nth-child(2)").focus();
  };
  const save = async () => {
    // Sending the text or the anchors vouches for today's code, so only what changed is sent.
    const changes = Object.entries(values())
      .filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]));
    if (!changes.length) return close();
    await call("PATCH", `memories/${memory.id}`, Object.fromEntries(changes));
    notify("Saved as a new version.");
    refresh();
  };
  const form = h("form", { class: "editor", onsubmit: attempt(save),
                           onkeydown: (event) => event.key === "Escape" && close() },
    labelled("Text", h("textarea", { name: "text", rows: 4, required: true }, memory.text)),
    labelled("Kind", kindChoice(memory.kind)),
    labelled("Tags, with commas between", h("input", { name: "tags", value: memory.tags.join(", ") })),
    labelled("About: a path or path::symbol on each line", h("textarea", { name: "about", rows: 2 }, targets.join("\n"))),
    h("div", { class: "row" }, h("button", { class: "primary" }, "Save"), button("Cancel", close)));
  const before = values();
  row.replaceWith(form);
  form.elements.text.focus();
}
