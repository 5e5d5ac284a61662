// The address bar: its path is the page, and its fragment is the scene, if that may be shared.
// The session rides in this tab's history entry, so that it outlives a reload.

import { byId } from "./dash.js";
import { PREFIX } from "./server.js";

const MARK = "#scene=";
const PAGES = ["explore", "diagnose", "solvers", "lessons"];
/** Safari throws after 100 changes of history in 30 seconds. Past a burst, writes are spaced. */
const BURST = 30;
const GAP_MS = 700;

let kept = null;
/** When all writes so far would have ended, had they come one gap apart. */
let paidUp = 0;
let timer = 0;

export const linkInAddress = () =>
  location.hash.startsWith(MARK) ? location.hash.slice(MARK.length) : null;

export function currentPage() {
  const path = location.pathname.replace(/(\/|\.html)$/, "");
  return PAGES.find((page) => path === PREFIX + page) ?? "explore";
}

export const goTo = (page) => page === currentPage() || byId(`${page}-link`).click();

export function markPage() {
  const shown = (document.body.dataset.page = currentPage());
  for (const page of PAGES) byId(`${page}-link`).ariaCurrent = page === shown ? "page" : null;
  document.title = `${byId(`${shown}-link`).textContent} · Hatspace`;
}

export function keep(session = kept) {
  kept = session;
  clearTimeout(timer);
  timer = setTimeout(write, paidUp - BURST * GAP_MS - performance.now());
}

function write() {
  if (!kept) return;
  paidUp = Math.max(paidUp, performance.now()) + GAP_MS;
  const query = "embedded" in document.documentElement.dataset ? "?embed" : "";
  history.replaceState({ kept }, "", location.pathname + query + (kept.link ? MARK + kept.link : ""));
}

export function watchAddress(openLink) {
  // Back and Forward change the page only. A link typed into the bar comes with no state.
  addEventListener("popstate", ({ state }) =>
    !state && linkInAddress() ? openLink(linkInAddress()) : keep(),
  );
  document.querySelector("nav").addEventListener("click", () => keep());
}
