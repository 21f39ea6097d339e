// Shows the view that the address names. A view is an async function from parameters to elements.

import { takeToken } from "./api.js";
import { button, empty } from "./controls.js";
import { h, put } from "./dom.js";
import { current, go, href, refresh } from "./navigation.js";
import { brief } from "./views/brief.js";
import { graph } from "./views/graph.js";
import { impact } from "./views/impact.js";
import { memory } from "./views/memory.js";
import { review } from "./views/review.js";
import { search } from "./views/search.js";
import { settings } from "./views/settings.js";
import { timeline } from "./views/timeline.js";

const VIEWS = new Map(Object.entries({ brief, graph, impact, memory, review, search, settings, timeline }));
const main = document.querySelector("main");
let latest = 0;

async function show(event) {
  takeToken();
  const turn = ++latest;
  const { view, parameters } = current();
  main.ariaBusy = "true";
  const content = await (VIEWS.get(view) ?? unknown)(parameters).catch(failed);
  if (turn !== latest) return; // a slow view must not cover one that was asked for later
  put(main, content);
  main.ariaBusy = "false";
  document.title = `${main.querySelector("h1").textContent} · yaad`;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === href(view) ? "page" : null;
  }
  if (event?.type !== "refresh") scrollTo(0, 0);
  (main.querySelector("[data-focus]") ?? main).focus({ preventScroll: true });
}

async function unknown() {
  throw new Error("There is no such page. Choose one from the menu.");
}

function failed(error) {
  return h("div", { class: "page", role: "alert" },
    h("h1", {}, "Cannot show this"),
    empty(error.message),
    h("div", { class: "row" }, button("Try again", refresh), button("Go back", () => history.back())));
}

function offerThemes(select) {
  const apply = () => (document.documentElement.dataset.theme = select.value);
  select.value = localStorage.getItem("theme") ?? "system";
  select.addEventListener("change", () => localStorage.setItem("theme", apply()));
  apply();
}

addEventListener("hashchange", show);
addEventListener("refresh", show);
addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.closest("input, textarea, select")) {
    event.preventDefault();
    go("search");
  }
});
offerThemes(document.getElementById("theme"));
show();
