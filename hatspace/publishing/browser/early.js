// Runs before the rest of the page loads: it makes Python's worker, and keeps the progress line true.

{
  const site = JSON.parse(document.currentScript.dataset.site);
  const root = document.documentElement;
  const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

  function show(words, share) {
    const bar = document.querySelector("#starting progress");
    if (!bar) return addEventListener("DOMContentLoaded", () => show(words, share));
    bar.previousSibling.textContent = words;
    if (share === undefined) bar.removeAttribute("value");
    else bar.value = share;
  }

  function stop(words) {
    root.dataset.python = "failed";
    show(words);
  }

  const fail = (cause) => stop(`Python could not run here (${cause}). Try reloading the page.`);

  function hear({ data: { loaded, total, isReady, failure } }) {
    if (failure) return fail(failure);
    if (root.dataset.python !== "starting") return;
    if (isReady) {
      root.dataset.python = "ready";
      keepForOffline().catch(() => {});
    } else if (loaded < total) {
      show(`Loading Python: ${megabytes(loaded)} of ${megabytes(total)} MB`, loaded / total);
    } else if (total) {
      show("Starting Python. Then you can drag.");
    }
  }

  /** Plain http allows none, and a frame may not. The site then works as well, but not offline. */
  const keepForOffline = async () => navigator.serviceWorker.register("service-worker.js");

  root.dataset.python = "starting";
  root.toggleAttribute("data-embedded", new URLSearchParams(location.search).has("embed"));
  if (location.protocol === "file:") {
    stop("A browser runs this only from a web server. To try it: python -m http.server, in its folder.");
  } else {
    const worker = (window.pythonWorker = new Worker(`${site.app}/worker.js`, { type: "module" }));
    let hasBegun = false;
    window.beginPython = () => {
      if (hasBegun) return;
      hasBegun = true;
      show("Loading Python");
      worker.postMessage({ site, address: location.href });
    };
    // On a first visit its download would hold up the opening scene, so page.js says when to begin.
    if (navigator.serviceWorker?.controller || document.hidden) window.beginPython();
    worker.addEventListener("error", ({ message }) => fail(message ?? "its script did not load"));
    worker.addEventListener("message", hear);
  }
}
