// Sends to the worker all that the page would send to a server.

import { transport } from "./assets/js/server.js";
import { ask } from "./queue.js";

const fetchFromHost = transport.fetch;
const opening = fetchFromHost(new URL("opening.json", import.meta.url)).then((file) => file.json());
const text = ({ body }) => new TextDecoder().decode(body);
const response = ({ status, body }) =>
  new Response(body, { status, headers: { "content-type": "application/json" } });

/** Whatever the order of their keys, and with null the same as absent. */
function isSame(a, b) {
  if (!(a instanceof Object && b instanceof Object)) return (a ?? null) === (b ?? null);
  return Object.keys({ ...a, ...b }).every((key) => isSame(a[key], b[key]));
}

/** The first callbacks were answered at publish time, so the opening scene shows at once. */
async function callback(body) {
  const { output, inputs, state = [] } = JSON.parse(body);
  const known = (await opening).exchanges.find(
    ({ request }) => request.output === output && isSame([request.inputs, request.state], [inputs, state]),
  );
  return known ? { status: 200, body: known.reply } : ask("callback", [body], output);
}

/** plotly goes on drawing a scene for a while after it has been given it. */
function beginOnceShown() {
  if (window.hatspace.isDrawn()) requestAnimationFrame(window.beginPython);
  else setTimeout(beginOnceShown, 25);
}
document.addEventListener("drawn", beginOnceShown, { once: true });

transport.fetch = async (url, options) => {
  const path = new URL(url, location.href).pathname;
  const [, part] = path.match(/\/_dash-(layout|dependencies)$/) ?? [];
  const [, kind] = path.match(/\/api\/files\/(\w+)$/) ?? [];
  if (part) return Response.json((await opening)[part]);
  if (kind) return response(await ask("save", [kind, options.body]));
  if (path.endsWith("/_dash-update-component")) return response(await callback(options.body));
  return fetchFromHost(url, options);
};

transport.openSocket = () => {
  const socket = {
    readyState: WebSocket.OPEN,
    send: (message) => ask("drag", [message]).then((reply) => socket.onmessage({ data: text(reply) })),
  };
  return socket;
};

transport.canBeLost = false;
transport.uploading = "Opening";

transport.upload = (file, _query, on) => {
  let isWanted = true;
  ask("open", [file]).then((reply) => {
    if (!isWanted) return;
    on.reply(JSON.parse(text(reply)));
    on.end();
  });
  return function cancel() {
    isWanted = false;
    on.end();
  };
};
