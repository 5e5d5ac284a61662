// The keys that work anywhere.

import { currentPage } from "./address.js";
import { checkAnswer, isPresenting, present } from "./commands.js";
import { send } from "./outbox.js";

const CLICKER = { PageDown: 1, PageUp: -1 };
const TYPED_IN = "textarea, input:not([type=range]), .dash-dropdown-content *";

function actionFor({ key, target, altKey, ctrlKey, metaKey, shiftKey }) {
  const letter = key.toLowerCase();
  if (key in CLICKER && currentPage() === "lessons") return { type: "advance", value: CLICKER[key] };
  if (key in CLICKER && currentPage() === "explore" && isPresenting()) {
    return { type: "set_concealed", value: CLICKER[key] < 0 };
  }
  // A sample's cell keeps these keys for itself while it holds typing.
  if (altKey || (target.matches(TYPED_IN) && !target.closest("#samples"))) return null;
  if (ctrlKey || metaKey) {
    if (letter === "y") return { type: "redo" };
    return letter === "z" ? { type: shiftKey ? "redo" : "undo" } : null;
  }
  return letter === "r" && isPresenting() && !target.matches(TYPED_IN) ? { type: "reset" } : null;
}

export function listenToKeys() {
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || present(false));
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
    if (event.key === "Escape") return present(false);
    if (event.key === "Enter" && event.target.id === "attempt") return checkAnswer();
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    send(action);
  });
}
