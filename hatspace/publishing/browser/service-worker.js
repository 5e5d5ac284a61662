// Keeps the site for use offline. Publishing puts `self.site` above this: {app, files}.

const { app, files } = self.site;
const { scope } = self.registration;
/** Several sites may share one origin, and so one set of caches. */
const OURS = `hatspace ${scope} `;
const CACHE = OURS + app;
const PATIENCE_MS = 4000;

/** Any other file is in a folder that is named after what it holds, so a copy of any age is right. */
const isPage = (name) => name.endsWith(".html") || name === "licences.txt";

async function keep(cache, name) {
  const url = scope + name;
  const response = isPage(name)
    ? await fetch(url, { cache: "no-cache" })
    : ((await caches.match(url)) ?? (await fetch(url, { cache: "force-cache" })));
  if (!response.ok) throw new Error(`${name} gave status ${response.status}`);
  if (name === "index.html" && !(await response.clone().text()).includes(app)) {
    throw new Error("The host has a page of another version");
  }
  // A browser will not show a page from a response that was redirected, so this makes a new one.
  await cache.put(url, new Response(response.body, { headers: response.headers }));
}

async function install() {
  const cache = await caches.open(CACHE);
  await Promise.all(files.map((name) => keep(cache, name)));
  await self.skipWaiting();
}

async function activate() {
  const old = (await caches.keys()).filter((name) => name.startsWith(OURS) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await self.clients.claim();
}

const kept = (name) => caches.match(scope + name, { cacheName: CACHE });

/** The host's own, if it answers, so that a new version shows on the very next visit. */
async function page(request, name) {
  const fresh = fetch(request.url, { cache: "no-cache", redirect: "manual" }).catch(() => null);
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fresh, late]);
  if (response && response.status < 500) return response;
  return (await kept(name)) ?? (await fresh) ?? Response.error();
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const path = event.request.url.split(/[?#]/)[0].slice(scope.length);
  const name = [path, `${path}index.html`, `${path}.html`].find((each) => files.includes(each));
  if (!name || !event.request.url.startsWith(scope)) return;
  if (isPage(name)) event.respondWith(page(event.request, name));
  else event.respondWith(kept(name).then((response) => response ?? fetch(event.request)));
});
