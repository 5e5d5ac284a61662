// What buttons ask of the browser itself. `command` in hatspace/pages/controls.py names these.

import { goTo } from "./address.js";
import { byId, setProps, store, stored } from "./dash.js";
import { send } from "./outbox.js";
import { stages } from "./scenes.js";
import { download, post } from "./server.js";
import { slideImage } from "./slide.js";
import { say } from "./status.js";

export { applyTyped, cancelUpload, readAfresh, readPasted, reread } from "./upload.js";

const FILES = { scene: "scene.hatspace", report: "report.html", script: "model.zip" };
const root = document.documentElement;

export const showDialog = (name) => store("dialog", name);
export const dismiss = () => say(null);
export const isPresenting = () => root.dataset.presenting === "true";

export function closeAndGo(page) {
  showDialog(null);
  goTo(page);
}

export function openExample(value) {
  showDialog(null);
  send({ type: "open_example", value });
}

export const checkAnswer = () => send({ type: "check_answer", value: byId("attempt").value });

function restyle(name, value) {
  root.dataset[name] = value;
  document.dispatchEvent(new Event("restyle"));
}

export function switchTheme() {
  const theme = root.dataset.theme === "dark" ? "light" : "dark";
  restyle("theme", theme);
  store("theme", theme);
  localStorage.theme = theme;
}

export function present(on = !isPresenting()) {
  if (on === isPresenting()) return;
  restyle("presenting", on);
  setProps(JSON.parse(document.querySelector(".present").id), { "aria-pressed": on });
  // Large type is still of use where full screen is refused, as in a notebook's frame.
  if (on) root.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
}

export function save(kind) {
  post(`files/${kind}`, stored("scene"))
    .then(async (response) => download(await response.blob(), FILES[kind]))
    .catch((error) => say(error.message));
}

export function savePicture() {
  const mark = stored("scene").data.edited ? "edited data" : "";
  slideImage(Object.values(stages), mark)
    .then((image) => download(image, "hatspace.png"))
    .catch((error) => say(error.message));
}

/** `dcc.Clipboard` needs an API that is missing on plain http, which is what a classroom has. */
export function copy(field) {
  const button = document.activeElement;
  byId(field).select();
  if (document.execCommand("copy") && button.matches("button")) {
    setProps(JSON.parse(button.id), { children: "Copied" });
  }
}
