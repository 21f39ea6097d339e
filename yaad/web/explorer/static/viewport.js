// Pans and zooms a drawing, by pointer or by keyboard.

import { h } from "./dom.js";

const ZOOM_STEP = 1.25;
const PAN_STEP = 80;
const SLIP = 4; // pixels that a pointer may move and still click
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Shows all of `bounds` at first, and returns the buttons that change that. */
export function viewport(picture, bounds) {
  let box;
  const look = (next) => {
    box = next;
    picture.setAttribute("viewBox", `${box.x} ${box.y} ${box.width} ${box.height}`);
  };
  const pan = (right, down) => {
    const scale = picture.getScreenCTM().a;
    look({ ...box, x: box.x + right / scale, y: box.y + down / scale });
  };
  const zoom = (factor, at = { x: box.x + box.width / 2, y: box.y + box.height / 2 }) => {
    const width = Math.min(Math.max(box.width / factor, 300), bounds.width * 3);
    const ratio = width / box.width;
    const [x, y] = [at.x + (box.x - at.x) * ratio, at.y + (box.y - at.y) * ratio];
    look({ x, y, width, height: box.height * ratio });
  };

  let grip = null;
  picture.addEventListener("pointerdown", (event) => (grip = event));
  picture.addEventListener("pointermove", (event) => {
    if (!grip || !event.buttons) return;
    const [right, down] = [grip.clientX - event.clientX, grip.clientY - event.clientY];
    if (!picture.hasPointerCapture(event.pointerId) && Math.hypot(right, down) < SLIP) return;
    picture.setPointerCapture(event.pointerId);
    pan(right, down);
    grip = event;
  });
  picture.addEventListener("wheel", (event) => {
    event.preventDefault();
    const at = new DOMPoint(event.clientX, event.clientY);
    zoom(ZOOM_STEP ** (-event.deltaY / 200), at.matrixTransform(picture.getScreenCTM().inverse()));
  });
  picture.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) pan(...ARROWS[event.key].map((way) => way * PAN_STEP));
    else if (event.key === "+" || event.key === "=") zoom(ZOOM_STEP);
    else if (event.key === "-") zoom(1 / ZOOM_STEP);
    else if (event.key === "0") look(bounds);
    else return;
    event.preventDefault();
  });

  look(bounds);
  return h("div", { class: "zoom" },
    h("button", { "aria-label": "Zoom in", onclick: () => zoom(ZOOM_STEP) }, "+"),
    h("button", { "aria-label": "Zoom out", onclick: () => zoom(1 / ZOOM_STEP) }, "\u2212"),
    h("button", { onclick: () => look(bounds) }, "Fit"));
}
