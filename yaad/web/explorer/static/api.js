// Calls the REST API, with the token that the login link brought.

/** Moves the token out of the address, where bookmarks and screenshots would keep it. */
export function takeToken() {
  const [, token] = location.hash.match(/^#token=(.+)/) ?? [];
  if (!token) return;
  sessionStorage.setItem("token", token);
  history.replaceState(null, "", "#/graph");
}

/** A list repeats its name, and empty values are left out. */
export function queryOf(parameters) {
  const pairs = Object.entries(parameters)
    .flatMap(([name, values]) => [values].flat().filter(Boolean).map((value) => [name, value]));
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

export async function call(method, path, body) {
  const headers = {
    Authorization: `Bearer ${sessionStorage.getItem("token")}`,
    "Content-Type": "application/json",
  };
  const response = await fetch(`/yaad/${path}`, { method, headers, body: JSON.stringify(body) })
    .catch(() => {
      throw new Error("The server does not answer. Is `yaad serve` still running?");
    });
  if (response.status === 401) {
    throw new Error("This tab is not logged in. Open the link that `yaad serve` printed.");
  }
  const reply = await response.json().catch(() => null);
  if (!response.ok) throw new Error(reply?.message ?? `The server answered ${response.status}.`);
  return reply;
}

export function get(path, parameters = {}) {
  return call("GET", path + queryOf(parameters));
}
