// The Data dialog. A file streams to the server; the scene changes only if it could be read.

import { onCommands } from "./controls.js";
import { morph } from "./morph.js";
import { TAB, endpoint } from "./server.js";
import { byId, showProgress } from "./status.js";

export function startUploads(state) {
  const dialog = byId("data-dialog");
  let last = null;
  let request = null;

  function send(file, options = {}) {
    request?.abort();
    last = { file, options };
    if (!dialog.open) dialog.showModal();
    const tell = (html) => morph(byId("reading"), html);
    const fail = (text) => {
      tell('<p class="problem" role="alert"></p>');
      byId("reading").firstChild.textContent = text;
    };
    tell("");
    if (file.size > Number(dialog.dataset.mostBytes)) return fail(dialog.dataset.tooLarge);
    const sent = (request = new XMLHttpRequest());
    sent.open("POST", endpoint("upload", { name: file.name, tab: TAB, ...options }));
    sent.responseType = "json";
    sent.upload.onprogress = ({ loaded, total }) => showProgress(["Uploading", loaded / total]);
    sent.onload = () => {
      if (!sent.response?.html) return fail(sent.response?.error ?? "The server refused the file.");
      tell(sent.response.html);
      if (sent.response.scene) state.open({ scene: sent.response.scene });
      byId("reading").scrollIntoView({ block: "nearest" });
    };
    sent.onerror = () => fail("The upload broke off. Your current data is unchanged.");
    sent.onabort = () => fail("Cancelled. Your current data is unchanged.");
    sent.onloadend = () => showProgress(null);
    showProgress(["Uploading", 0]);
    sent.send(file);
  }

  const sendText = (text) => send(new File([text], "Pasted table"));
  const reread = (option, value) => send(last.file, { ...last.options, [option]: value });

  onCommands({
    data: () => dialog.showModal(),
    paste: () => sendText(byId("pasted").value),
    cancel: () => request?.abort(),
    reread: ({ dataset }) => reread(dataset.option, dataset.value),
  });
  byId("file").addEventListener("change", ({ target }) => {
    if (target.files.length) send(target.files[0]);
    target.value = "";
  });
  byId("reading").addEventListener("change", ({ target }) => {
    if (target.dataset.option) reread(target.dataset.option, target.value);
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    send(event.dataTransfer.files[0]);
  });
}
