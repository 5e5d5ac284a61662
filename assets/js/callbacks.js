// The clientside callbacks, by the names that hatspace/pages gives to `in_browser`.

import { currentPage, goTo, keep, linkInAddress, markPage, watchAddress } from "./address.js";
import * as commands from "./commands.js";
import { byId, doneBy, setProps, store, stored } from "./dash.js";
import { listenToKeys } from "./keys.js";
import { acknowledge, send } from "./outbox.js";
import { resumeDrag, startScenes } from "./scenes.js";
import { TAB } from "./server.js";
import { listenForFiles, reread } from "./upload.js";

export { playDescent, playStream, showDescent } from "./players.js";
export { drawScenes, lockDrags, showAllRows } from "./scenes.js";

const VIEWS = { explore: 0, lessons: 0, diagnose: 1, solvers: 2 };
const unchanged = () => window.dash_clientside.no_update;
let published = {};

export function start() {
  markPage();
  const { seed, lesson } = Object.fromEntries(new URLSearchParams(location.search));
  send({ type: "start", link: linkInAddress(), kept: history.state?.kept, seed, lesson });
  watchAddress((link) => send({ type: "open", link }));
  startScenes();
  document.addEventListener("click", press);
  listenToKeys();
  listenForFiles();
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.addEventListener("close", () => document.querySelector("dialog[open]") || closed());
  }
}

function closed() {
  commands.showDialog(null);
  // What a dialog said must not greet whoever opens it next.
  store("reading-result", null);
  for (const id of ["share", "working"]) setProps(id, { children: null });
}

/** Gives the scene to the page that is shown and to any open dialog, and to no other. */
export function publish(receipt, _path, _theme, dialog, scene, history) {
  const views = Array(4).fill(unchanged());
  markPage();
  if (!receipt) return views;
  const { number, link, opening, go } = receipt;
  const isNew = number !== published.number;
  if (isNew) {
    acknowledge(number);
    keep({ scene, history, link, opening });
    resumeDrag();
    if (go) goTo(go);
  }
  const shown = { number, page: currentPage(), theme: document.documentElement.dataset.theme };
  const view = { ...shown, scene, tab: TAB };
  if (JSON.stringify(shown) !== JSON.stringify(published)) views[VIEWS[shown.page]] = view;
  if (shown.page !== published.page) {
    if (VIEWS[shown.page] && !stored(`${shown.page}-visited`)) store(`${shown.page}-visited`, true);
    if (!isNew) commands.dismiss();
  }
  if (dialog) views[3] = { ...view, draft: history.draft, is_typing: isNew && receipt.is_typing };
  published = shown;
  return views;
}

/**
 * Not by `n_clicks`: Dash merges quick clicks, and a render resets the count, so some would be lost.
 * Safari also allows full screen and copying only during the click itself.
 */
function press({ target }) {
  const id = target.closest("button[id^='{']")?.id;
  const control = id && JSON.parse(id);
  if (control?.kind === "button") {
    const action = doneBy(control);
    send(action);
    if ("dialog" in action) commands.showDialog(action.dialog);
  }
  if (control?.kind === "command") commands[doneBy(control).name](...doneBy(control).arguments);
}

export function choose(value, id) {
  if (value !== null && value !== undefined) send({ ...doneBy(id), value });
}

export const isTicked = (clicks) => Boolean(clicks % 2);
export const showMessage = (text) => [text, !text];
export const followReport = (reported, view) => (reported ? view : unchanged());
export const checkAllRows = (drawing, view) => (drawing?.check_all_rows ? view : unchanged());

export function openDialog(name) {
  for (const dialog of document.querySelectorAll("dialog[open]")) {
    if (dialog.id !== `${name}-dialog`) dialog.close();
  }
  if (name && !byId(`${name}-dialog`).open) byId(`${name}-dialog`).showModal();
}

export function chooseSheet(sheet) {
  if (sheet) reread({ sheet });
}

export function showPair(click, figure) {
  const { x, y } = click?.points[0] ?? {};
  if (x === y) return;
  const terms = [x, y].map((place) => figure.layout.meta.terms[place]);
  send({ type: "set_pair", terms, go: "explore" });
}

export function choosePenalty(click) {
  const value = click?.points[0].x;
  if (value) send({ type: "use_ridge", value });
}
