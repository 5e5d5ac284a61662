// Fields of text that send their action on Enter, or when they are left after a change.

import { doneBy } from "./dash.js";
import { send } from "./outbox.js";

function sendTyped(field) {
  const control = field.matches("textarea[id^='{']") && JSON.parse(field.id);
  if (control?.kind === "typed") send({ ...doneBy(control), value: field.value });
  return control?.kind === "typed";
}

export function listenToTyping() {
  document.addEventListener("change", ({ target }) => sendTyped(target));
  document.addEventListener("keydown", (event) => {
    const isEnter = event.key === "Enter" && !event.isComposing;
    if (isEnter && sendTyped(event.target)) event.preventDefault();
  });
}
