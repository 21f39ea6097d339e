// Calls the REST API, with the token that the login link brought, for the project that is shown.

const ANSWER_MILLISECONDS = 500;
const tabs = new BroadcastChannel("login");
const token = () => sessionStorage.getItem("token");

/** The project on the screen. The server refuses a call that is meant for another. */
export const project = {};

/** Moves the token out of the address, where bookmarks would keep it; or asks the other tabs. */
export async function logIn() {
  const [, given] = location.hash.match(/^#token=(.+)/) ?? [];
  if (given) {
    sessionStorage.setItem("token", given);
    history.replaceState(null, "", sessionStorage.getItem("wanted") ?? "#/graph");
    sessionStorage.removeItem("wanted");
    tabs.postMessage(given);
  } else if (!token()) {
    tabs.postMessage(null);
    await new Promise((resolve) => setTimeout(resolve, ANSWER_MILLISECONDS));
  }
}

tabs.onmessage = ({ data }) => {
  if (!data) return token() && tabs.postMessage(token());
  if (token()) return;
  sessionStorage.setItem("token", data);
  sessionStorage.removeItem("wanted");
  dispatchEvent(new Event("refresh"));
};

/** A list repeats its name, and empty values are left out. */
export function queryOf(parameters) {
  const pairs = Object.entries(parameters)
    .flatMap(([name, values]) => [values].flat().filter(Boolean).map((value) => [name, value]));
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

/** An error's `name` is the library's, such as Overtaken. */
export async function call(method, path, body, meant = { "Yaad-Project": project.id }) {
  const headers = { Authorization: `Bearer ${token()}`, "Content-Type": "application/json", ...meant };
  const response = await fetch(`/yaad/${path}`, { method, headers, body: JSON.stringify(body) })
    .catch(() => {
      throw new Error("The server does not answer. Is `yaad serve` still running?");
    });
  if (response.status === 401) {
    sessionStorage.removeItem("token");
    sessionStorage.setItem("wanted", location.hash);
    throw new Error("This tab is not logged in. Open the link that `yaad serve` printed.");
  }
  const reply = await response.json().catch(() => null);
  if (response.ok) return reply;
  throw Object.assign(new Error(reply?.message ?? `The server answered ${response.status}.`), { name: reply?.error });
}

export function get(path, parameters = {}) {
  return call("GET", path + queryOf(parameters));
}

export async function findProject() {
  Object.assign(project, await call("GET", "explorer/project", undefined, {}));
}
