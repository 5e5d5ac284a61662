// Requests to the worker. Python takes one at a time and cannot be stopped, so the rest wait here.

import { showProgress } from "./assets/js/status.js";

const SILENT_MS = 700;
const waiting = [];
let running = null;
let timer = 0;
let isShown = false;

/**
 * Gives {status, body} from a method of `Responder`. A request that is still waiting gives way to
 * a newer one with the same `purpose`.
 */
export function ask(method, values, purpose = null) {
  window.beginPython();
  const stale = waiting.findIndex((each) => purpose && each.purpose === purpose);
  if (stale >= 0) waiting.splice(stale, 1)[0].resolve({ status: 204, body: null });
  return new Promise((resolve) => {
    waiting.push({ method, values, purpose, resolve });
    sendNext();
  });
}

function sendNext() {
  if (running || !waiting.length || document.documentElement.dataset.python !== "ready") return;
  running = waiting.shift();
  window.pythonWorker.postMessage({ method: running.method, values: running.values });
  timer = setTimeout(() => showWorking(true), SILENT_MS);
}

function showWorking(isWorking) {
  if (isWorking !== isShown) showProgress(isWorking ? ["Working", null] : null);
  isShown = isWorking;
}

window.pythonWorker.addEventListener("message", ({ data: { reply, failure } }) => {
  if (reply) {
    running.resolve(reply);
    running = null;
  }
  if (reply || failure) clearTimeout(timer);
  if (failure || (reply && !waiting.length)) showWorking(false);
  sendNext();
});
