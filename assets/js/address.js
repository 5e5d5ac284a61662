// The address bar: its path is the page, and its fragment is the scene, if that may be shared.

import { PREFIX } from "./server.js";
import { byId } from "./status.js";

const MARK = "#scene=";
const PAGES = ["explore", "diagnose", "solvers", "lessons"];
const OPENING = document.documentElement.dataset.opening;

const pathOf = (page) => PREFIX + (page === "explore" ? "" : page);
const linkInAddress = () => location.hash.startsWith(MARK) && location.hash.slice(MARK.length);

function pageInAddress() {
  return PAGES.find((page) => location.pathname.replace(/\/$/, "") === pathOf(page)) ?? "explore";
}

export function startAddress(state) {
  function write() {
    if (!state.scene) return;
    // A scene with no link rides in this tab's history, so that it outlives a reload.
    const kept = { opening: OPENING, scene: state.link ? null : state.scene };
    history.replaceState(kept, "", pathOf(state.page) + (state.link ? MARK + state.link : ""));
  }

  function show(page) {
    state.page = document.body.dataset.page = page;
    for (const link of document.querySelectorAll("nav a")) {
      link.ariaCurrent = link.dataset.go === page ? "page" : null;
      if (link.ariaCurrent) document.title = `${link.textContent} · Hatspace`;
    }
    const onScenes = page === "explore" || page === "lessons";
    byId("scenes-page").inert = !onScenes;
    byId("dash-pages").inert = onScenes;
    if (state.scene) state.refresh();
  }

  function go(page) {
    if (page === state.page) return;
    history.pushState(history.state, "", pathOf(page) + location.hash);
    show(page);
    scrollTo(0, 0);
  }

  document.addEventListener("click", (event) => {
    const page = event.target.closest("[data-go]")?.dataset.go;
    if (!page || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(page);
  });
  addEventListener("popstate", (event) => {
    // Back and Forward change the page only. A link typed into the bar comes with no state.
    if (!event.state && linkInAddress()) state.open({ link: linkInAddress() });
    show(pageInAddress());
  });
  state.addEventListener("reply", ({ detail }) => detail.live || write());

  show(pageInAddress());
  const kept = history.state?.opening === OPENING && history.state.scene;
  state.open(linkInAddress() ? { link: linkInAddress() } : kept ? { scene: kept } : {});
  return go;
}
