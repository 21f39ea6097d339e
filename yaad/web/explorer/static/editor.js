// The form that writes or revises a memory. Each keystroke is kept as a draft.

import { call } from "./api.js";
import { kindChoice, targetOf } from "./cards.js";
import { attempt, button, notify, placeField } from "./controls.js";
import { h } from "./dom.js";
import { draftOf, keepDraft } from "./drafts.js";
import { go, refresh } from "./navigation.js";

const REDACTED = "[redacted]";
const OUTCOMES = { added: "Remembered.", duplicate: "That was remembered already.", replaced: "Remembered, in place of another." };

export function newMemoryForm(about) {
  return editor("new", { before: { text: "", kind: "", tags: [], about } }, "Remember", store);
}

/** Its draft may have been begun on an older version, or on a memory that has since been retired. */
export function revisionForm(memory, close) {
  const { id, text, kind, tags, anchors, etag, status } = memory;
  const start = { before: { text, kind, tags, about: anchors.map(targetOf) }, etag };
  const revise = async (values, before) => {
    // Sending the text or the anchors vouches for today's code, so only what was changed is sent.
    const changes = Object.entries(values).filter(([name, value]) => !same(value, before[name]));
    const saved = changes.length ? await call("PATCH", `memories/${id}`, { ...Object.fromEntries(changes), seen: etag }) : memory;
    const outcome = saved.version === memory.version ? "Nothing was changed." : `Saved as version ${saved.version}.`;
    const lost = same(values.about, before.about) && start.before.about.filter((each) => !saved.anchors.map(targetOf).includes(each));
    notify(outcome + redaction(values, saved) + (lost.length ? ` It is no longer tied to ${lost.join(", ")}.` : ""));
    return refresh;
  };
  return status === "active"
    ? editor(id, start, "Save", revise, close)
    : editor(id, start, "Save as a new memory", store, close);
}

async function store(values) {
  const { memory, outcome, conflicts } = await call("POST", "remember", { ...values, kind: values.kind || null });
  notify(OUTCOMES[outcome] + redaction(values, memory) + (conflicts.length ? " It contradicts another." : ""));
  return () => go("memory", { id: memory.id });
}

/** `save` returns where to go next. */
function editor(name, start, label, save, close) {
  const { before, etag, values: given = before } = draftOf(name) ?? start;
  const labelled = (text, ...control) => h("label", {}, h("span", { class: "quiet" }, text), control);
  const place = (target) => placeField("about", "A file, folder or symbol", target);
  const values = () => {
    const data = new FormData(form);
    const filled = (all) => all.map((each) => each.trim()).filter(Boolean);
    return { text: data.get("text"), kind: data.get("kind"), tags: filled(data.get("tags").split(",")), about: filled(data.getAll("about")) };
  };
  const oninput = () => {
    keepDraft(name, !same(values(), before) && { before, etag, values: values() });
    if ([...places.querySelectorAll("input")].every((each) => each.value)) places.append(...place(""));
  };
  const onsubmit = attempt(async () => {
    const next = await save(values(), before);
    keepDraft(name, null);
    next();
  });
  const discard = () => {
    keepDraft(name, null);
    (close ?? refresh)();
  };
  const onkeydown = ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) form.requestSubmit();
    if (key === "Escape" && !draftOf(name)) close?.();
  };
  const places = h("fieldset", {}, h("legend", { class: "quiet" }, "About"), [...given.about, ""].map(place));
  const form = h("form", { class: "editor", onsubmit, oninput, onkeydown },
    etag !== start.etag && h("p", { class: "warning" }, "The memory or its code has changed since you began this draft. Above is how it stands now."),
    labelled("Text", h("textarea", { name: "text", rows: 4, required: true, "data-focus": name === "new" }, given.text)),
    labelled("Kind", kindChoice(given.kind, name === "new" && "Tell from the text")),
    labelled("Tags, with commas between", h("input", { name: "tags", value: given.tags.join(", ") })),
    places,
    h("div", { class: "row" }, h("button", { class: "primary" }, label), button("Discard", discard)));
  return form;
}

function same(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

function redaction(sent, saved) {
  return saved.text.split(REDACTED).length > sent.text.split(REDACTED).length ? " What looked like a secret was redacted." : "";
}
