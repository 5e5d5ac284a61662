// A file streams to the server over plain HTTP. The scene changes only if it could be read.

import { byId, store, stored } from "./dash.js";
import { send } from "./outbox.js";
import { TAB, endpoint } from "./server.js";
import { showProgress } from "./status.js";

let last = null;
let request = null;

function upload(file, options = {}) {
  request?.abort();
  last = { file, options };
  const tell = (reading) => store("reading-result", reading);
  const fail = (problem) => tell({ problem });
  store("dialog", "data");
  tell(null);
  const limit = stored("upload-limit");
  if (file.size > limit.bytes) return fail(limit.refusal);
  const sent = (request = new XMLHttpRequest());
  sent.open("POST", endpoint("upload", { name: file.name, tab: TAB, ...options }));
  sent.responseType = "json";
  sent.upload.onprogress = ({ loaded, total }) => showProgress(["Uploading", loaded / total]);
  sent.onload = () => {
    const { scene, reading, error = "The server refused the file." } = sent.response ?? {};
    if (scene) send({ type: "open", scene });
    // If the dialog was closed meanwhile, only a failure is worth opening it for.
    if (!scene) store("dialog", "data");
    if (stored("dialog") === "data") tell(reading ?? { problem: error });
  };
  sent.onerror = () => fail("The upload broke off.");
  sent.onabort = () => fail("Cancelled.");
  sent.onloadend = () => showProgress(null);
  showProgress(["Uploading", 0]);
  sent.send(file);
}

export const readPasted = () => upload(new File([byId("pasted").value], "Pasted table"));
export const reread = (options) => upload(last.file, { ...last.options, ...options });
export const cancelUpload = () => request?.abort();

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
  document.addEventListener("dragover", (event) => event.preventDefault());
}
