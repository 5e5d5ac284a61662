// Presenter mode, the theme, and the keys that work anywhere.

import { onCommands } from "./controls.js";
import { byId, say } from "./status.js";

const root = document.documentElement;
const CLICKER = { PageDown: 1, PageUp: -1 };

function restyle(name, value) {
  root.dataset[name] = value;
  document.dispatchEvent(new Event("restyle"));
}

export function startPresenter(state) {
  const presenting = () => root.dataset.presenting === "true";

  function present(on) {
    if (on === presenting()) return;
    restyle("presenting", on);
    byId("present").ariaPressed = on;
    // Large type is still of use where full screen is refused, as in a notebook's frame.
    if (on) root.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  }

  onCommands({
    present: () => present(!presenting()),
    theme() {
      localStorage.theme = root.dataset.theme === "dark" ? "light" : "dark";
      restyle("theme", localStorage.theme);
    },
    undo: () => state.travel("undo"),
    redo: () => state.travel("redo"),
    reset: () => state.reset(),
    leave: () => state.leaveLesson(),
    dismiss: () => say(null),
  });
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || present(false));

  document.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const isTyping = event.target.matches("textarea, select, input:not([type=checkbox], [type=range])");
    const onScenes = state.page === "lessons" || (state.page === "explore" && presenting());
    if (document.querySelector("dialog[open]")) return;
    if (event.key in CLICKER && onScenes) state.dispatch({ type: "advance", value: CLICKER[event.key] });
    else if (isTyping || event.altKey) return;
    else if (event.ctrlKey || event.metaKey) {
      if (key !== "z" && key !== "y") return;
      state.travel(key === "y" || event.shiftKey ? "redo" : "undo");
    } else if (key === "r" && presenting()) state.reset();
    else if (key === "escape" && presenting()) present(false);
    else return;
    event.preventDefault();
  });

  state.addEventListener("reply", ({ detail }) => {
    if (!detail.live) for (const way of ["undo", "redo"]) byId(way).disabled = !state.can(way);
  });
}
