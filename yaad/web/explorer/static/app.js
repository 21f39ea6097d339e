// Shows the view that the address names. A view is an async function from parameters to elements.

import { findProject, get, logIn, project } from "./api.js";
import { button, empty } from "./controls.js";
import { h, put } from "./dom.js";
import { draftNames } from "./drafts.js";
import { focusAgain, focusedItem } from "./keyboard.js";
import { current, href, refresh } from "./navigation.js";
import { brief } from "./views/brief.js";
import { graph } from "./views/graph.js";
import { impact } from "./views/impact.js";
import { memory } from "./views/memory.js";
import { remember } from "./views/remember.js";
import { review } from "./views/review.js";
import { search } from "./views/search.js";
import { settings } from "./views/settings.js";
import { timeline } from "./views/timeline.js";

const VIEWS = new Map(Object.entries({ brief, graph, impact, memory, remember, review, search, settings, timeline }));
const main = document.querySelector("main");
let latest = 0;

async function show(event) {
  const turn = ++latest;
  main.ariaBusy = "true";
  await logIn();
  const { view, parameters } = current();
  const content = await findProject().then(() => (VIEWS.get(view) ?? unknown)(parameters)).catch(failed);
  if (turn !== latest) return; // a slow view must not cover one that was asked for later
  const isAgain = event?.type === "refresh";
  const [scroll, item] = isAgain ? [scrollY, focusedItem()] : [history.state?.scroll ?? 0, -1];
  put(main, content);
  main.ariaBusy = "false";
  document.title = [main.querySelector("h1").textContent, project.name, "yaad"].filter(Boolean).join(" · ");
  scrollTo(0, scroll);
  focusAgain(item) || (main.querySelector("[data-focus]") ?? main).focus({ preventScroll: true });
  showMenu(view);
}

async function showMenu(view) {
  for (const link of document.querySelectorAll("nav > a")) {
    link.ariaCurrent = link.hash.startsWith(href(view)) ? "page" : null;
    if (link.ariaCurrent && view === "search") link.hash = location.hash;
  }
  if (!project.id) return;
  put(document.getElementById("project"), project.name).title = project.root;
  showDrafts();
  const totals = await get("explorer/totals").catch(() => ({}));
  put(document.getElementById("totals"), ["refuted", "doubtful"].map((severity) =>
    totals[severity] && h("span", { class: `badge ${severity}`, title: severity }, String(totals[severity]))));
}

function showDrafts() {
  put(document.getElementById("drafts"), draftNames().map((id) =>
    id === "new"
      ? h("a", { href: href("remember") }, "Unsaved: new")
      : h("a", { href: href("memory", { id }) }, `Unsaved: ${id.slice(0, 8)}`)));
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

function keepScroll() {
  if (main.ariaBusy === "false") history.replaceState({ ...history.state, scroll: scrollY }, "");
}

function offerThemes(select) {
  const apply = () => (document.documentElement.dataset.theme = select.value);
  select.value = localStorage.getItem("theme") ?? "system";
  select.addEventListener("change", () => localStorage.setItem("theme", apply()));
  apply();
}

history.scrollRestoration = "manual"; // the browser would restore it before the view has arrived
addEventListener("scrollend", keepScroll);
addEventListener("click", keepScroll, { capture: true });
addEventListener("hashchange", show);
addEventListener("refresh", show);
addEventListener("drafts", showDrafts);
offerThemes(document.getElementById("theme"));
show();
