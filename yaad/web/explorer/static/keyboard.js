// One key presses the nearest control that names it. j and k move among a page's items.

const STEPS = { j: 1, k: -1 };
const items = () => [...document.querySelectorAll("main .item")];

export function focusedItem() {
  return items().indexOf(document.activeElement.closest(".item"));
}

/** When an item has been settled, the next takes its place. */
export function focusAgain(index) {
  const item = index >= 0 && (items()[index] ?? items().at(-1));
  if (item) item.focus();
  return Boolean(item);
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest("input, textarea, select")) return;
  const field = key === "/" && document.querySelector("[type=search]");
  const wanted = `[aria-keyshortcuts="${CSS.escape(key)}"]`;
  const control = [target.closest(".item"), target.closest("section")?.querySelector("header"), ...document.querySelectorAll("nav, #notice")]
    .map((scope) => scope?.querySelector(wanted)).find(Boolean);
  if (field) field.focus();
  else if (key in STEPS) focusAgain(Math.max(focusedItem() + STEPS[key], 0));
  else if (control && !event.repeat) control.click();
  else return;
  event.preventDefault();
});
