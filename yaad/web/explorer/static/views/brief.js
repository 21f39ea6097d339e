// The brief, exactly as an agent gets it.

import { get } from "../api.js";
import { NOTHING_YET } from "../cards.js";
import { empty, field, finder, page, refusal } from "../controls.js";
import { h } from "../dom.js";

export async function brief(parameters) {
  const [task, budget] = [parameters.get("task"), parameters.get("budget")];
  return page("Brief", "What an agent reads at the start of a session.",
    finder("brief", "Show",
      field("task", "The agent's task, if any", task),
      field("budget", "Tokens", budget, { type: "number", min: 1 })),
    await get("context", { task, budget }).then(shown, refusal));
}

function shown({ text, tokens, omitted, ids }) {
  if (!ids.length && !omitted) return empty(NOTHING_YET);
  return [
    h("p", { class: "quiet" }, `Tokens: about ${tokens}. Memories: ${ids.length} shown, ${omitted} left out.`),
    h("pre", { class: "card text" }, text),
  ];
}
