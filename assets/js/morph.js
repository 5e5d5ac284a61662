// Brings an element up to date with new HTML in place, so that focus, typing and scrolling survive.

const lastHtml = new WeakMap();
const parser = document.createElement("template");

export function morph(element, html, force = false) {
  if (!element || (!force && lastHtml.get(element) === html)) return;
  lastHtml.set(element, html);
  parser.innerHTML = html;
  morphChildren(element, parser.content);
}

export function restore(element) {
  if (element && lastHtml.has(element)) morph(element, lastHtml.get(element), true);
}

function morphChildren(parent, model) {
  const wanted = [...model.childNodes];
  wanted.forEach((node, at) => {
    const old = parent.childNodes[at];
    if (!old) parent.append(node);
    else if (old.nodeName !== node.nodeName || old.id !== node.id) old.replaceWith(node);
    else if (node.nodeType === Node.ELEMENT_NODE) morphElement(old, node);
    else if (old.data !== node.data) old.data = node.data;
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function morphElement(old, model) {
  const { value, checked } = model;
  for (const name of old.getAttributeNames()) {
    if (!model.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value: text } of model.attributes) {
    if (name !== "open" && old.getAttribute(name) !== text) old.setAttribute(name, text);
  }
  morphChildren(old, model);
  if (!old.matches("input, select, textarea")) return;
  if (old.type === "checkbox" || old.type === "radio") old.checked = checked;
  else if (old.tagName === "SELECT" || old !== document.activeElement) old.value = value;
}
