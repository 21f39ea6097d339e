// A window on a drawing. It scrolls and never shrinks the text: the map, which fits, has none.

import { h } from "./dom.js";

const SLIP = 4; // pixels that a pointer may move and still click

/** `replace` swaps the drawing, and what was in view stays where it is. */
export function viewport() {
  const pane = h("div", { class: "pane", role: "group", "aria-label": "Graph", tabindex: 0 });
  const toggle = h("button", { class: "map", "aria-pressed": "false", onclick: () => showMap(!pane.classList.contains("mapped")) }, "Map");
  const reveal = (card) => card?.scrollIntoView({ block: "center", inline: "center" });
  const showMap = (isWanted) => {
    toggle.ariaPressed = String(pane.classList.toggle("mapped", isWanted));
    if (!isWanted) reveal(pane.querySelector("[aria-current=true]"));
  };

  let grip = null;
  pane.addEventListener("pointerdown", (event) => (grip = event.pointerType === "mouse" && event.target !== pane && event));
  pane.addEventListener("pointermove", (event) => {
    if (!grip || !event.buttons) return;
    const [right, down] = [grip.clientX - event.clientX, grip.clientY - event.clientY];
    if (!pane.hasPointerCapture(event.pointerId) && Math.hypot(right, down) < SLIP) return;
    pane.setPointerCapture(event.pointerId);
    pane.scrollBy(right, down);
    grip = event;
  });
  pane.addEventListener("click", ({ target }) => pane.classList.contains("mapped") && target.closest(".node") && showMap(false));
  const shown = new ResizeObserver(() => {
    if (!pane.clientWidth) return;
    shown.disconnect();
    reveal(pane.querySelector("[aria-current=true]") ?? pane.querySelector(".node"));
  });
  shown.observe(pane);

  /** Scrolling cannot go past an edge, so margins take up the rest. */
  const replace = (picture) => {
    const before = pane.firstChild?.getScreenCTM();
    pane.replaceChildren(picture);
    if (!before) return;
    const [frame, bounds] = [pane.getBoundingClientRect(), picture.viewBox.baseVal];
    const [left, top] = [before.e + bounds.x - frame.x, before.f + bounds.y - frame.y];
    const margins = [top, pane.clientWidth - left - bounds.width, pane.clientHeight - top - bounds.height, left];
    picture.style.margin = margins.map((each) => `${Math.max(each, 0)}px`).join(" ");
    pane.scrollTo(-left, -top);
  };
  // The panel that a click opens must not centre the drawing anew.
  pane.addEventListener("click", () => {
    const { style } = pane.firstChild;
    if (!pane.classList.contains("mapped")) style.margin ||= getComputedStyle(pane.firstChild).margin;
  }, { capture: true });
  return { element: h("div", { class: "drawing" }, pane, toggle), replace };
}
