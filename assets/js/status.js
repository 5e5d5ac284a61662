// What the page says about itself: messages, progress and a lost connection.

export const byId = (id) => document.getElementById(id);

const MESSAGE_MS = 7000;
let timer = 0;

export function say(text, { stays = false } = {}) {
  clearTimeout(timer);
  byId("message-text").textContent = text ?? "";
  byId("message").hidden = !text;
  if (text && !stays) timer = setTimeout(say, MESSAGE_MS);
}

/** `progress` is [stage, share], with null for an unknown share, or null when the work is over. */
export function showProgress(progress) {
  for (const box of document.querySelectorAll(".progress")) {
    box.hidden = !progress;
    box.querySelector("span").textContent = progress?.[0] ?? "";
    const bar = box.querySelector("progress");
    if (typeof progress?.[1] === "number") bar.value = progress[1];
    else bar.removeAttribute("value");
  }
}

export function showConnection(isUp) {
  byId("offline").hidden = isUp;
  showProgress(null);
}
