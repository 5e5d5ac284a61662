// Any element with `data-action` sends that action. A field adds its value.

export function listenToControls(state) {
  const actionOf = (element) => {
    const action = JSON.parse(element.dataset.action);
    if (!element.matches("input, select")) return action;
    return { ...action, value: element.type === "checkbox" ? element.checked : element.value };
  };

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button[data-action]");
    if (button) state.dispatch(actionOf(button));
    if (target.closest("[data-close]")) target.closest("dialog").close();
  });
  document.addEventListener("change", ({ target }) => {
    if (target.dataset.action) state.dispatch(actionOf(target));
  });
  document.addEventListener("input", ({ target }) => {
    if (target.dataset.action && target.type === "range") state.dispatch(actionOf(target), true);
  });
}

/** Runs a function for each button whose `data-command` names it. */
export function onCommands(commands) {
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-command]");
    commands[button?.dataset.command]?.(button);
  });
}
