// Addresses on the server that sent this page, which may sit under a prefix.

export const PREFIX = document.documentElement.dataset.prefix;

/** Lets the server tell this tab, and no other, how far its work has come. */
export const TAB = crypto.getRandomValues(new Uint32Array(4)).join("-");

export function endpoint(name, query = {}) {
  const url = new URL(`${PREFIX}api/${name}`, location.href);
  url.search = new URLSearchParams(query);
  return url;
}

export async function post(name, body) {
  const response = await fetch(endpoint(name, { tab: TAB }), {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

export function download(blob, name) {
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(blob);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
