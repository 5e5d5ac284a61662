// The Web Worker in which the app's Python runs. See hatspace/publishing/in_worker.py.

import { startPython } from "./python.js";

const PLOTLY = "plotly/package_data/plotly.min.js";
const START = `
import gc

# Modules hold no garbage, and searching them for it slows the start.
gc.disable()
from hatspace.publishing.in_worker import Responder, teachers_lessons

responder = Responder(teachers_lessons())
gc.freeze()
gc.enable()
responder`;

const fetchFromHost = self.fetch.bind(self);
let started = null;

/** The first message describes the site. Each later one is a request. */
self.onmessage = async ({ data }) => {
  try {
    if (!started) return await (started = start(data));
    const [status, body] = await answer(await started, data);
    self.postMessage({ reply: { status, body } }, [body.buffer]);
  } catch (error) {
    self.postMessage({ failure: String(error.message ?? error).trim().split("\n").at(-1) });
  }
};

async function start({ site, address }) {
  const runtime = new URL(`${site.runtime}/`, address).href;
  const files = download(site.sizes, address);
  // Pyodide asks for its own files, and gets those that are already on their way.
  self.fetch = async (url) => {
    // Not every host knows this type, without which a browser will not compile it as it comes.
    const headers = { "content-type": "application/wasm" };
    return new Response(await files.get(String(url)), { headers });
  };
  const bundles = [...files].filter(([url]) => url.endsWith(".bin")).map(([, stream]) => stream);
  const starting = startPython(runtime, (name) => import(runtime + name), bundles);
  // Pyodide would wait for ever on a download that failed.
  const [python] = await Promise.all([starting, ...files.values()]);
  const responder = python.runPython(START);
  self.postMessage({ isReady: true });
  return { python, responder, runtime };
}

/** Promises of streams, by URL. The page is told how much has come. */
function download(sizes, address) {
  const total = Object.values(sizes).reduce((sum, size) => sum + size);
  let loaded = 0;
  async function counted(url) {
    const response = await fetchFromHost(url);
    if (!response.ok) throw new Error(`${url.split("/").at(-1)} gave status ${response.status}`);
    // A stream is read only as fast as Python takes it, which is not how fast it comes.
    const [kept, measured] = response.body.tee();
    function write(chunk) {
      loaded += chunk.length;
      self.postMessage({ loaded, total });
    }
    measured
      .pipeTo(new WritableStream({ write }))
      .catch(() => self.postMessage({ failure: "a download broke off" }));
    return kept;
  }
  const urls = Object.keys(sizes).map((name) => new URL(name, address).href);
  return new Map(urls.map((url) => [url, counted(url)]));
}

async function answer({ python, responder, runtime }, { method, values }) {
  function call(...given) {
    const reply = responder[method](...given);
    const plain = reply.toJs();
    reply.destroy();
    return plain;
  }
  if (method === "save" && values[0] === "report") {
    // A report holds a copy of plotly.js, which Python otherwise has no use for.
    const script = await (await fetchFromHost(runtime + PLOTLY)).text();
    python.FS.writeFile(`${python.sitePackages}/${PLOTLY}`, script);
  }
  if (method !== "open") return call(...values);

  // Mounted, a file is read only as far as Python asks, so a large table is refused at once.
  const [file] = values;
  python.FS.mkdirTree("/opened");
  python.FS.mount(python.FS.filesystems.WORKERFS, { blobs: [{ name: "file", data: file }] }, "/opened");
  try {
    return call("/opened/file", file.name);
  } finally {
    python.FS.unmount("/opened");
  }
}
