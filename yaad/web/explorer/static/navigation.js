// The address holds a view's whole state, so Back, reloading and bookmarks work.

import { queryOf } from "./api.js";

export function href(view, parameters = {}) {
  return `#/${view}${queryOf(parameters)}`;
}

export function current() {
  const [, view, query] = location.hash.match(/^#\/([^?]*)\??(.*)/) ?? [];
  return { view: view || "graph", parameters: new URLSearchParams(query) };
}

export function go(view, parameters) {
  if (location.hash === href(view, parameters)) refresh();
  else location.hash = href(view, parameters);
}

export function refresh() {
  dispatchEvent(new Event("refresh"));
}
