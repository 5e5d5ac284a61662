// The two linked scenes and the panels under them.

import { Gestures } from "./gestures.js";
import { HeatMap } from "./heat-map.js";
import { morph } from "./morph.js";
import { post } from "./server.js";
import { Stage } from "./stage.js";
import { byId, say } from "./status.js";
import { SampleTable } from "./table.js";

const CAMERAS = { space: "camera", data: "data_camera" };
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export function startExplore(state) {
  const stages = {
    space: new Stage(byId("space-stage"), "plane"),
    data: new Stage(byId("data-stage"), "fit"),
  };
  const each = (work) => Object.entries(stages).forEach(([name, stage]) => work(stage, name));
  let pointedAt = null;
  let frames = 0;

  function point(name, scroll = true) {
    if (name === pointedAt) return;
    pointedAt = name;
    each((stage) => stage.light(name));
    table.light(name?.startsWith("sample-") && name, scroll);
  }
  const table = new SampleTable(byId("sample-table"), point);
  const heat = new HeatMap(byId("heat"));

  const gestures = Object.entries(stages).map(
    ([name, stage]) =>
      new Gestures(stage, {
        move(action) {
          document.body.classList.add("has-dragged");
          each((other) => other.surface.setMoving(true));
          state.dispatch(action, true);
        },
        release: (action) => state.dispatch(action),
        orbited: () => state.dispatch({ type: "orbit", [CAMERAS[name]]: stage.camera }),
        point,
        refuse: say,
        lock: () => byId(`${name}-lock`).value || null,
      }),
  );

  function offerLocks(select, { axes, plane }) {
    const locks = axes.map((axis, at) => new Option(`Move ${axis.name}`, at));
    if (plane.length === 2) locks.push(new Option("Move in the plane", "plane"));
    const names = (options) => options.map((option) => option.text);
    if (same(names(locks), names([...select.options].slice(1)))) return;
    select.replaceChildren(select.options[0], ...locks);
    select.value = "";
  }

  async function checkAllRows(scene) {
    const frame = frames;
    const html = await (await post("checks", scene)).text();
    if (frame === frames) morph(byId("checks"), html);
  }

  state.addEventListener("reply", ({ detail: { reply, before, fresh, live, action } }) => {
    frames += 1;
    const atRest = !live && state.idle && !gestures.some((gesture) => gesture.active);
    for (const [id, html] of Object.entries(reply.panels)) morph(byId(id), html, !live);
    if (!live) Object.assign(document.body.dataset, reply.layout);
    table.show(reply.table, live);
    heat.show(reply.matrix);
    each((stage, name) => {
      const picture = reply.pictures[name];
      const camera = reply.scene?.view[CAMERAS[name]];
      stage.camera ??= camera;
      if (atRest) stage.held = null;
      stage.show(picture);
      if (atRest) stage.surface.setMoving(false);
      if (live) return;
      offerLocks(byId(`${name}-lock`), picture);
      const asked = fresh || action?.type === "look" || !same(camera, before?.view[CAMERAS[name]]);
      if (asked && action?.type !== "orbit") stage.flyTo(camera);
    });
    if (!live) byId("spoken").textContent = reply.spoken;
    if (atRest && reply.check_all_rows) checkAllRows(reply.scene).catch((error) => say(error.message));
    document.dispatchEvent(new CustomEvent("drawn", { detail: { live, action } }));
  });
  return stages;
}
