// What the page says about itself: messages, progress and a lost connection.

import { setProps, store, stored } from "./dash.js";

const MESSAGE_MS = 7000;
const failing = new Set();

/** It goes after a while, and with the next action. */
export function say(text) {
  store("message", text);
  if (text) setTimeout(() => stored("message") === text && say(null), MESSAGE_MS);
}

/** `progress` is [stage, share], with null for an unknown share, or null when the work is over. */
export function showProgress(progress) {
  for (const place of ["page", "upload"]) {
    setProps(`${place}-progress`, { hidden: !progress });
    setProps(`${place}-stage-name`, { children: progress?.[0] ?? "" });
    setProps(`${place}-bar`, { value: progress?.[1] ?? undefined });
  }
}

/** `line` is whatever found the server up or down: the socket, or one request. */
export function showConnection(line, isUp) {
  const before = failing.size > 0;
  if (isUp) failing.delete(line);
  else failing.add(line);
  if (before === failing.size > 0) return;
  setProps("offline", { hidden: !failing.size });
  showProgress(null);
}
