// Buttons, forms and messages.

import { h, put } from "./dom.js";
import { go, refresh } from "./navigation.js";

const NOTICE_MILLISECONDS = 5000;
let fading;

/** An error stays until it is dismissed or replaced. */
export function notify(message, isError = false) {
  const notice = document.getElementById("notice");
  const dismiss = () => put(notice);
  clearTimeout(fading);
  notice.classList.toggle("error", isError);
  put(notice, h("span", {}, withCode(message)), isError && button("Dismiss", dismiss));
  if (!isError) fading = setTimeout(dismiss, NOTICE_MILLISECONDS);
}

/** A handler that does not start again while it runs, and reports its failure. */
export function attempt(work) {
  return async (event) => {
    event.preventDefault();
    const control = event.currentTarget;
    if (control.ariaBusy === "true") return;
    control.ariaBusy = "true";
    try {
      await work(control);
    } catch (error) {
      notify(error.message, true);
    } finally {
      control.ariaBusy = null;
    }
  };
}

export function button(label, work, attributes = {}) {
  return h("button", { type: "button", onclick: attempt(work), ...attributes }, label);
}

/** A button that writes, says that it is `done`, and shows the view again. */
export function action(label, write, done, attributes) {
  return button(label, async () => {
    await write();
    notify(done);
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

export function choice(name, label, options, chosen) {
  return h("select", { name, "aria-label": label },
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));
}

export function page(title, lead, ...content) {
  return h("div", { class: "page" }, h("h1", {}, title), lead && h("p", { class: "lead" }, lead), content);
}

export function section(title, items) {
  return items.length > 0 && h("section", { "aria-label": title }, h("h2", {}, title), items);
}

export function empty(message) {
  return h("p", { class: "empty" }, withCode(message));
}

/** An error shown in place, so that the form that caused it stays and can be corrected. */
export function refusal(error) {
  return h("p", { class: "empty error", role: "alert" }, withCode(error.message));
}

function withCode(message) {
  return message.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));
}
