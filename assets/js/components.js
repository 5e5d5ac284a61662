// The Markup component, and the way in which a drag's frames stand in for a component's content.

const PROPERTIES = { class: "className", tabindex: "tabIndex" };
const listeners = new Set();
let frame = {};

/** Until `showFrame({})`, these contents are shown in place of those that Dash holds. */
export function showFrame(contents) {
  frame = contents;
  ReactDOM.flushSync(() => listeners.forEach((listener) => listener()));
}

function subscribe(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useFrame = (id) => React.useSyncExternalStore(subscribe, () => frame[id]);

function elementOf(tree) {
  if (typeof tree === "string") return tree;
  const [tag, attributes, ...children] = tree;
  const props = {};
  for (const name in attributes) props[PROPERTIES[name] ?? name] = attributes[name];
  return React.createElement(tag, props, ...children.map(elementOf));
}

export function Markup({ id, content }) {
  const elements = (useFrame(id) ?? content ?? []).map(elementOf);
  return React.createElement(id ? "div" : React.Fragment, id && { id }, ...elements);
}
