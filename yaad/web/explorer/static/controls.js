// Buttons, forms, lists and messages.

import { get } from "./api.js";
import { h, put } from "./dom.js";
import { go, refresh } from "./navigation.js";

const NOTICE_MILLISECONDS = 5000;
const TYPING_MILLISECONDS = 150;
let fading;
let lists = 0;

/** An error, or what can be undone, stays until it is dismissed or replaced. */
export function notify(message, { isError = false, undo } = {}) {
  const notice = document.getElementById("notice");
  const dismiss = () => put(notice);
  clearTimeout(fading);
  notice.classList.toggle("error", isError);
  put(notice, h("span", {}, withCode(message)),
    undo && action("Undo", undo, "Undone.", { key: "u" }),
    (isError || undo) && button("Dismiss", dismiss));
  if (!isError && !undo) fading = setTimeout(dismiss, NOTICE_MILLISECONDS);
}

/** A handler that does not start while it or the page is busy, and reports its failure. */
export function attempt(work) {
  return async (event) => {
    event.preventDefault();
    const control = event.currentTarget;
    if (control.closest("[aria-busy=true]")) return;
    control.ariaBusy = "true";
    try {
      await work(control);
    } catch (error) {
      notify(error.message, { isError: true });
      if (error.name === "Overtaken") refresh();
    } finally {
      control.ariaBusy = null;
    }
  };
}

export function button(label, work, { key, ...attributes } = {}) {
  return h("button", { type: "button", onclick: attempt(work), "aria-keyshortcuts": key, ...attributes }, label);
}

/** A button that writes, says that it is `done`, and shows the view again. `write` may return its undoing. */
export function action(label, write, done, attributes) {
  return button(label, async () => {
    const result = await write();
    notify(done, { undo: typeof result === "function" && result });
    refresh();
  }, attributes);
}

/** A form whose fields become a view's parameters. */
export function finder(view, label, ...fields) {
  const onsubmit = attempt((form) => go(view, Object.fromEntries(new FormData(form))));
  return h("form", { class: "row", onsubmit }, fields, h("button", { class: "primary" }, label));
}

export function field(name, label, value, attributes = {}) {
  return h("input", { name, value, "aria-label": label, placeholder: label, ...attributes });
}

/** Fills `list` with what `find` makes of the text in `input`, once typing pauses. */
export function suggest(input, list, find) {
  let waiting;
  input.addEventListener("input", () => {
    clearTimeout(waiting);
    waiting = setTimeout(async () => {
      const typed = input.value;
      const found = typed.trim() ? await find(typed.trim()).catch(() => []) : [];
      if (typed === input.value) put(list, found);
    }, TYPING_MILLISECONDS);
  });
  return [input, list];
}

/** A field that completes files, folders and symbols. */
export function placeField(name, label, value, attributes = {}) {
  const id = `places-${++lists}`;
  return suggest(field(name, label, value, { list: id, autocomplete: "off", ...attributes }), h("datalist", { id }),
    async (typed) => (await get("explorer/completions", { typed })).map((value) => h("option", { value })));
}

export function choice(name, label, options, chosen) {
  return h("select", { name, "aria-label": label },
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));
}

export function page(title, lead, ...content) {
  return h("div", { class: "page" }, h("h1", {}, title), lead && h("p", { class: "lead" }, lead), content);
}

/** Shows the `first` few of its items, how many there are, and a way to the rest. */
export function section(title, items, first = 30) {
  const rest = items.slice(first);
  const opened = () => history.state?.opened ?? [];
  const open = (control) => {
    history.replaceState({ ...history.state, opened: [...opened(), title] }, "");
    control.replaceWith(...rest);
  };
  return items.length > 0 && h("section", { "aria-label": title },
    h("h2", {}, title, items.length > 1 && h("span", { class: "quiet" }, String(items.length))),
    items.slice(0, first),
    rest.length && (opened().includes(title) ? rest : button(`Show all ${items.length}`, open)));
}

export function empty(message) {
  return h("p", { class: "empty" }, withCode(message));
}

/** An error shown in place, so that the form that caused it stays and can be corrected. */
export function refusal(error) {
  return h("p", { class: "empty error", role: "alert" }, withCode(error.message));
}

export function withCode(message) {
  return message.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));
}
