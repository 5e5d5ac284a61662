// A file streams to the server over plain HTTP. The scene changes only if it could be read.

import { byId, setProps, store, stored } from "./dash.js";
import { send } from "./outbox.js";
import { TAB, transport } from "./server.js";
import { showProgress } from "./status.js";

let last = null;
let opened = null;
let cancel = null;

/** `options` are the reading options. Those that take several values are arrays. */
function upload(file, options = {}) {
  cancel?.();
  const isAgain = file === last?.file;
  last = { file, options };
  const tell = (reading) => store("reading-result", reading);
  const fail = (problem) => tell({ problem });
  store("dialog", "data");
  // A preview stays while its file is read again, so that the user keeps their place in it.
  if (!isAgain) tell(null);
  const limit = stored("upload-limit");
  if (file.size > limit.bytes) return fail(limit.refusal);
  const target = isAgain && opened === file ? stored("scene").model.target : [];
  const query = Object.entries({ name: file.name, tab: TAB, target, ...options });
  const pairs = query.flatMap(([key, values]) => [values].flat().map((value) => [key, value]));
  function reply(content) {
    const { scene, reading, error = "The server refused the file." } = content ?? {};
    if (scene) {
      opened = file;
      send({ type: "open", scene });
    }
    // If the dialog was closed meanwhile, only a failure is worth opening it for.
    if (!scene) store("dialog", "data");
    if (stored("dialog") === "data") tell(reading ?? { problem: error });
  }
  showBusy(true);
  cancel = transport.upload(file, pairs, {
    reply,
    progress: (share) => showProgress([transport.uploading, share]),
    error: () => fail("The upload broke off. If the file has changed, open it again."),
    end: () => showBusy(false),
  });
}

function showBusy(isBusy) {
  showProgress(isBusy ? [transport.uploading, 0] : null);
  setProps("reading", { "aria-busy": isBusy });
}

export const readPasted = () => upload(new File([byId("pasted").value], "Pasted table"));
export const readAfresh = () => upload(last.file);

export function cancelUpload() {
  cancel?.();
  store("reading-result", { problem: "Cancelled." });
}

/** An array adds to the values that its option has. */
export function reread(more) {
  // What was said of one sheet's columns does not hold for another's.
  const options = more.sheet ? {} : { ...last.options };
  for (const [key, value] of Object.entries(more)) {
    options[key] = Array.isArray(value) ? [...(options[key] ?? []), ...value] : value;
  }
  upload(last.file, options);
}

export function applyTyped() {
  const typed = (option) => byId(`read-${option}`)?.value.trim() ?? "";
  const layout = { sheet: last.options.sheet ?? "", header: typed("header"), encoding: typed("encoding") };
  // These change the columns' names, so what was said of the old columns no longer holds.
  const isSame = Object.keys(layout).every((option) => layout[option] === (last.options[option] ?? ""));
  const options = isSame ? { ...last.options } : layout;
  if (byId("read-missing")) {
    // A comma with no space after it may be part of a code, as in -99,9.
    const codes = typed("missing").split(/;|,\s|,(?=\D)/).map((code) => code.trim());
    options.missing = codes.filter((code) => code && (isSame || !code.includes("=")));
  }
  upload(last.file, options);
}

function readAs({ column, readAs: type }) {
  const options = { ...last.options };
  // A column that is left out keeps its type, and with it any answer that gave it one.
  for (const key of type === "skip" ? ["skip"] : ["skip", "numbers", "factors"]) {
    options[key] = (options[key] ?? []).filter((name) => name !== column);
  }
  options[type].push(column);
  upload(last.file, options);
}

/** These listeners come before those of dcc.Upload, which would read the whole file into memory. */
export function listenForFiles() {
  function take(event, files) {
    if (!files?.length) return;
    event.preventDefault();
    event.stopPropagation();
    upload(files[0]);
  }
  function chosen(event) {
    take(event, event.target.files);
    if (event.target.files) event.target.value = "";
  }
  document.addEventListener("change", chosen, true);
  document.addEventListener("drop", (event) => take(event, event.dataTransfer.files), true);
  document.addEventListener("click", ({ target }) => {
    if (target.matches("[data-read-as][aria-pressed=false]")) readAs(target.dataset);
  });
  document.addEventListener("keydown", ({ target, key }) => {
    if (target.matches("#reading .typed input") && key === "Enter") applyTyped();
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
}
