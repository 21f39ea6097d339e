// Recall, with the reasons for each hit.

import { call, get } from "../api.js";
import { card, fileLink, kindChoice, visible } from "../cards.js";
import { empty, field, finder, page, refusal } from "../controls.js";
import { h } from "../dom.js";
import { href } from "../navigation.js";

const PATHS = { bm25: "words", vector: "meaning", graph: "graph", recency: "recency" };
const NAME_CHARACTERS = 70;
const AT_A_TIME = 10;

export async function search(parameters) {
  const [query, kind] = [parameters.get("query")?.trim(), parameters.get("kind")];
  return page("Search", "What an agent would recall, and why.",
    finder("search", "Search",
      field("query", "A question, a file, a name or an id", query, { type: "search", "data-focus": !history.state?.scroll }),
      kindChoice(kind, "Any kind")),
    query
      ? await results(query, kind, Number(parameters.get("limit")) || AT_A_TIME).catch(refusal)
      : empty("Ask as you would a colleague: `why does the client retry?` follows causes, and `last week` looks at dates."));
}

/** The memory whose id this is or begins, if any. */
export async function byId(typed) {
  return /^[0-9a-f]{6,16}$/i.test(typed) && get(`memories/${typed.toLowerCase()}`).catch(() => null);
}

async function results(query, kind, limit) {
  const known = await byId(query);
  if (known) return card(known);
  const { intent, hits, notes } = await call("POST", "recall", { query, kinds: kind ? [kind] : [], limit });
  const texts = await textsOfEnds(hits);
  return [
    h("p", { class: "quiet" }, [`Read as a “${intent}” question.`, ...notes].join(" ")),
    hits.map(({ memory, ranks, via }) =>
      card(memory,
        h("div", { class: "row ranks" },
          Object.entries(ranks).map(([path, rank]) =>
            h("span", { class: "badge", title: `Rank on the path ${path}` }, `${PATHS[path] ?? path} #${rank}`))),
        via.map((link) => edge(link, memory.id, texts)))),
    hits.length === limit && h("p", { class: "quiet" }, `These are the best ${limit}. `,
      h("a", { href: href("search", { query, kind, limit: limit * 5 }) }, `Show up to ${limit * 5}`)),
    !hits.length && empty(`Nothing matches. Try other words${kind ? ", or any kind" : ""}.`),
  ];
}

/** An edge may lead from a memory that is no hit itself. A name that only looks like an id has no text. */
async function textsOfEnds(hits) {
  const texts = new Map(hits.map(({ memory }) => [memory.id, memory.text]));
  const ends = hits.flatMap(({ via }) => via.flatMap(({ source, target }) => [source, target]));
  const others = [...new Set(ends)].filter((end) => !texts.has(end) && /^[0-9a-f]{12,}$/.test(end));
  await Promise.allSettled(others.map(async (id) => texts.set(id, (await get(`memories/${id}`)).text)));
  return texts;
}

function edge({ source, relation, target, label }, own, texts) {
  const end = (id) => {
    if (id === own) return "this";
    if (!texts.has(id)) return relation === "touches" ? fileLink(...id.split("::")) : h("code", {}, id);
    const text = visible(texts.get(id));
    const name = text.length > NAME_CHARACTERS ? `${text.slice(0, NAME_CHARACTERS)}…` : text;
    return h("a", { href: href("memory", { id }) }, name);
  };
  const name = h("b", {}, ` ${label || relation.replaceAll("_", " ")} `);
  return h("div", { class: "quiet via" }, "via ", end(source), name, end(target));
}
