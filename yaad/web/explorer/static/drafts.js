// What has been typed and not yet saved. It lasts as long as the tab, and belongs to one project.

import { project } from "./api.js";

const prefix = () => `draft ${project.id} `;

export function draftNames() {
  return Object.keys(sessionStorage).filter((key) => key.startsWith(prefix())).map((key) => key.slice(prefix().length)).sort();
}

export function draftOf(name) {
  return JSON.parse(sessionStorage.getItem(prefix() + name));
}

export function keepDraft(name, draft) {
  if (draft) sessionStorage.setItem(prefix() + name, JSON.stringify(draft));
  else sessionStorage.removeItem(prefix() + name);
  dispatchEvent(new Event("drafts"));
}
