// Every setting with its source. Those that a project may set can be changed.

import { call, get } from "../api.js";
import { attempt, choice, notify, page, section } from "../controls.js";
import { h } from "../dom.js";

const TRUTHS = [["true", "true"], ["false", "false"]];

export async function settings() {
  const sections = Map.groupBy(await get("settings"), ({ key }) => key.split(".")[0]);
  return page("Settings", "Changes go to the project's .yaad/config.toml. Set the others with yaad config set.",
    [...sections].map(([name, all]) => section(name, [h("table", { class: "settings" }, all.map(row))])));
}

function row(setting) {
  const { key, value, origin, help, editable } = setting;
  const source = h("td", { class: "quiet" }, origin);
  const isFromEnvironment = /^YAAD_\w+$/.test(origin); // which no file can override
  return h("tr", {},
    h("th", { scope: "row" }, h("code", {}, key), h("div", { class: "quiet" }, help)),
    h("td", {}, editable && !isFromEnvironment ? editor(setting, source) : h("code", {}, String(value) || "—")),
    source);
}

function editor({ key, value }, source) {
  const control = typeof value === "boolean"
    ? choice("value", key, TRUTHS, String(value))
    : h("input", { "aria-label": key, value: String(value) });
  const save = async () => {
    const saved = await call("PUT", `settings/${key}`, { value: control.value });
    control.value = String(saved.value);
    source.textContent = saved.origin;
    notify(`Saved ${key}.`);
  };
  return h("form", { class: "row", onsubmit: attempt(save) }, control, h("button", { "aria-label": `Save ${key}` }, "Save"));
}
