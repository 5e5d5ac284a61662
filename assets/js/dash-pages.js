// Diagnose and Solvers are Dash layouts. They get the scene through a store, and send HTML back.

import { morph, restore } from "./morph.js";
import { DescentPlayer, playStream } from "./players.js";
import { TAB } from "./server.js";
import { byId } from "./status.js";

const SETTLE_MS = 60;

export function startDashPages(state, go) {
  const sent = {};
  const player = new DescentPlayer();

  /** A page hears of the scene only while it is shown, and only of what it depends on. */
  function publish() {
    const { page, scene } = state;
    if (!scene || !byId(`${page}-page`)) return;
    const { data, model, method, baseline, view } = scene;
    const theme = document.documentElement.dataset.theme;
    const facts = { data, model, method, baseline, view: { pair: view.pair } };
    const key = JSON.stringify([facts, theme]);
    // A refused change leaves the scene as it was, but not the field that asked for it.
    if (sent[page] === key) return ["model", "remedies"].forEach((id) => restore(byId(id)));
    sent[page] = key;
    window.dash_clientside.set_props(`${page}-scene`, { data: { scene: facts, theme, tab: TAB } });
  }
  state.addEventListener("reply", ({ detail }) => detail.live || publish());
  document.addEventListener("restyle", publish);

  // A form with `data-store` keeps the Dash store of that name filled with its fields.
  const timers = {};
  document.addEventListener("submit", (event) => event.preventDefault());
  function fillStore({ target: { form } }) {
    const store = form?.dataset.store;
    if (!store) return;
    const data = Object.fromEntries([...new FormData(form)].filter(([, value]) => value !== ""));
    clearTimeout(timers[store]);
    timers[store] = setTimeout(() => window.dash_clientside.set_props(store, { data }), SETTLE_MS);
  }
  for (const type of ["input", "change"]) document.addEventListener(type, fillStore);

  (window.dash_clientside ??= {}).hatspace = {
    ready() {
      setTimeout(publish);
    },
    fillPanels(panels) {
      for (const [id, html] of Object.entries(panels ?? {})) morph(byId(id), html);
    },
    showPair(click, figure) {
      const { x, y } = click?.points[0] ?? {};
      if (x === y) return;
      const terms = [x, y].map((place) => figure.layout.meta.terms[place]);
      state.dispatch({ type: "set_pair", terms });
      go("explore");
    },
    choosePenalty(click) {
      const value = click?.points[0].x;
      if (value) state.dispatch({ type: "use_ridge", value });
    },
    playDescent(run) {
      // Its controls arrive in the same reply, through another callback.
      if (run) setTimeout(() => player.load(run));
    },
    playStream: (_, figure) => void playStream(figure),
  };
}
