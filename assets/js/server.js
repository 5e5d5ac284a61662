// Addresses on the server that sent this page, which may sit under a prefix.

import { say, showConnection } from "./status.js";

export const RETRY_MS = 700;
const { prefix, tab } = document.documentElement.dataset;
export const PREFIX = new URL(prefix, location.href).pathname;

/** Lets the server tell this tab, and no other, how far its work has come. */
export const TAB = tab ?? crypto.getRandomValues(new Uint32Array(4)).join("-");

/** The ways to Python. A published site replaces them: see hatspace/publishing/browser/page.js. */
export const transport = {
  canBeLost: true,
  uploading: "Uploading",
  fetch: window.fetch.bind(window),
  openSocket: () => new WebSocket(endpoint("socket", { tab: TAB }).href.replace(/^http/, "ws")),

  /** `on` has progress(share), reply(content), error() and end(). Returns what cancels it. */
  upload(file, query, on) {
    const request = new XMLHttpRequest();
    request.open("POST", endpoint("upload", query));
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => on.progress(loaded / total);
    request.onload = () => on.reply(request.response);
    request.onerror = on.error;
    request.onloadend = on.end;
    request.send(file);
    return () => request.abort();
  },
};

function endpoint(name, query = {}) {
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

/** Dash gives up on a failed callback and leaves the page stale. Ours are all safe to repeat. */
export function retryLostCallbacks() {
  // A browser keeps a page's requests open for its Back button, and the server would work on.
  let leaving = new AbortController();
  addEventListener("pagehide", () => {
    leaving.abort();
    leaving = new AbortController();
  });
  window.fetch = async (url, options) => {
    if (!String(url).includes("_dash-update-component")) return transport.fetch(url, options);
    for (let tries = 1; ; tries++) {
      const response = await transport.fetch(url, { ...options, signal: leaving.signal }).catch(() => null);
      const isUp = Boolean(response) && response.status < 500;
      showConnection(options, isUp);
      if (isUp && !response.ok) say("The server refused that. Reload the page.");
      if (isUp) return response;
      await new Promise((resolve) => setTimeout(resolve, Math.min(tries, 3) * RETRY_MS));
    }
  };
}

export function download(blob, name) {
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(blob);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
