// What leaves the page at the user's word: a link, a QR code, files, and the working.

import { onCommands } from "./controls.js";
import { morph } from "./morph.js";
import { download, post } from "./server.js";
import { slideImage } from "./slide.js";
import { byId, say } from "./status.js";

const FILES = { scene: "scene.hatspace", report: "report.html", script: "model.zip" };

export function startSharing(state, stages) {
  const guarded = (work) => (button) => work(button).catch((error) => say(error.message));

  async function fill(name, body) {
    morph(byId(name), await (await post(name, body)).text());
    if (!byId(`${name}-dialog`).open) byId(`${name}-dialog`).showModal();
  }
  const share = guarded(() => fill("share", { scene: state.scene, address: location.href }));

  onCommands({
    share,
    working: guarded(() => fill("working", state.scene)),
    slide: guarded(async () => download(await slideImage(stages), "hatspace.png")),
    save: guarded(async ({ dataset: { file } }) =>
      download(await (await post(`files/${file}`, state.scene)).blob(), FILES[file]),
    ),
    copy(button) {
      const field = byId(button.dataset.field);
      field.select();
      // The clipboard API is missing on a plain http address, which is what a classroom has.
      if (document.execCommand("copy")) button.textContent = "Copied";
    },
  });
  state.addEventListener("reply", () => byId("share-dialog").open && share());
}
