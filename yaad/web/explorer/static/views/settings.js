// Every setting with its source. Those that a project may set can be changed.

import { call, get, project } from "../api.js";
import { attempt, choice, notify, page, section, withCode } from "../controls.js";
import { h } from "../dom.js";

const TRUTHS = [["true", "true"], ["false", "false"]];

export async function settings() {
  const sections = Map.groupBy(await get("settings"), ({ key }) => key.split(".")[0]);
  return page("Settings", withCode(`Changes go to \`${project.root}/.yaad/config.toml\`. Set the others with \`yaad config set\`.`),
    [...sections].map(([name, all]) => section(name, all.map(row))));
}

function row(setting) {
  const { key, value, origin, help, editable } = setting;
  const source = h("div", { class: "quiet" }, origin);
  const isFromEnvironment = /^YAAD_\w+$/.test(origin); // which no file can override
  return h("div", { class: "line setting" },
    h("div", {}, h("code", {}, key), h("div", { class: "quiet" }, help)),
    h("div", {}, editable && !isFromEnvironment ? editor(setting, source) : h("code", {}, String(value) || "—"), source));
}

function editor({ key, value }, source) {
  const control = typeof value === "boolean"
    ? choice("value", key, TRUTHS, String(value))
    : h("input", { "aria-label": key, value: String(value) });
  const fault = h("div", { class: "fault", role: "alert" });
  const save = async () => {
    try {
      const saved = await call("PUT", `settings/${key}`, { value: control.value, seen: value });
      [value, control.value, source.textContent] = [saved.value, String(saved.value), saved.origin];
      [fault.textContent, control.ariaInvalid] = ["", null];
      notify(`Saved ${key}.`);
    } catch (error) {
      if (error.name === "Overtaken") throw error;
      [fault.textContent, control.ariaInvalid] = [error.message, "true"];
    }
  };
  return [h("form", { class: "row", onsubmit: attempt(save) }, control, h("button", { "aria-label": `Save ${key}` }, "Save")), fault];
}
