// The two linked scenes. At rest they show what Dash last rendered, and in a drag its frames.

import { currentPage } from "./address.js";
import { Channel } from "./channel.js";
import { showFrame } from "./components.js";
import { byId, doneBy, stored } from "./dash.js";
import { Gestures } from "./gestures.js";
import { HeatMap } from "./heat-map.js";
import { isEmpty, lastAction, send } from "./outbox.js";
import { lightRow } from "./sample-table.js";
import { Stage } from "./stage.js";
import { say } from "./status.js";

const RAIN_MS = 900;
const CAMERAS = { space: "camera", data: "data_camera" };

export const stages = {};
const locks = {};
let gestures = [];
let channel = null;
let heat = null;
let pointedAt = null;
/** The last move of a drag or a slider, from its first move until the page is at rest again. */
let moving = null;
let isHeld = false;
let drawn = 0;
let fallen = 0;
let isRaining = false;

const each = (work) => Object.entries(stages).forEach(([name, stage]) => work(stage, name));

export function startScenes() {
  Object.assign(stages, { space: new Stage("space", "plane"), data: new Stage("data", "fit") });
  heat = new HeatMap("heat-graph");
  channel = new Channel({ frame: drawFrame, reconnected: () => send({ type: "refresh" }) });
  gestures = Object.entries(stages).map(
    ([name, stage]) =>
      new Gestures(stage, {
        move,
        release,
        orbited: () => send({ type: "orbit", [CAMERAS[name]]: stage.camera }),
        point,
        refuse: say,
        lock: () => locks[name],
      }),
  );
  const slide = (finish) => ({ target }) => {
    if (target.type === "range") finish({ ...doneBy(JSON.parse(target.id)), value: target.value });
  };
  byId("fit-options").addEventListener("input", slide(move));
  byId("fit-options").addEventListener("change", slide(release));
  // A slider that is let go where it started reports no change.
  byId("fit-options").addEventListener("pointerup", () => setTimeout(() => isHeld && release(moving)));
  const table = byId("samples");
  table.addEventListener("pointerover", ({ target }) => point(target.closest("tr")?.dataset.sample, false));
  const readouts = byId("readouts");
  readouts.addEventListener("pointerover", ({ target }) => point(target.closest("tr")?.dataset.lights));
  for (const panel of [table, readouts]) panel.addEventListener("pointerleave", () => point(null));
}

export function lockDrags(...values) {
  [locks.space, locks.data] = values.map((value) => (value === "free" ? null : value));
}

function point(name, scroll = true) {
  if (name === pointedAt) return;
  pointedAt = name;
  each((stage) => stage.light(name));
  lightRow(name?.startsWith("sample-") && name, scroll);
}

function move(action) {
  if (!moving) {
    document.body.classList.add("has-dragged");
    each((stage) => stage.surface.setMoving(true));
    // If a lesson's words took another line, the scenes would shrink under the pointer.
    const strip = document.querySelector(".strip");
    strip.style.height = `${strip.offsetHeight}px`;
  }
  moving = action;
  isHeld = true;
  resumeDrag();
}

function release(action) {
  isHeld = false;
  send(action);
}

/** Frames start from the scene at the grab, so they wait until earlier actions are in it. */
export function resumeDrag() {
  if (isHeld && isEmpty()) channel.send({ scene: stored("scene"), action: moving, page: currentPage() });
}

function drawFrame(frame, { action }) {
  if (!moving) return;
  if (frame.error) return say(frame.error);
  showFrame(frame.contents);
  each((stage, name) => stage.show(frame.pictures[name]));
  heat.showSoon(frame.matrix);
  document.dispatchEvent(new CustomEvent("drawn", { detail: { live: true, action } }));
}

export function drawScenes(drawing) {
  const isLatest = !drawing || drawing.number === lastAction();
  if (moving && (isHeld || !isLatest)) return;
  moving = null;
  drawn = drawing?.number ?? lastAction();
  document.querySelector(".strip").style.height = "";
  showFrame({});
  heat.show(drawing?.matrix);
  if (!drawing) return;
  each((stage, name) => {
    stage.camera ??= drawing.cameras[name];
    stage.held = null;
    stage.measureCovers();
    stage.show(drawing.pictures[name]);
    if (gestures.some((gesture) => gesture.active)) return;
    stage.surface.setMoving(false);
    if (isLatest) stage.flyTo(drawing.cameras[name]);
  });
  rain(drawing.pictures);
  document.dispatchEvent(new CustomEvent("drawn", { detail: { live: false } }));
}

/** New refits fall in one by one. */
function rain(pictures) {
  const before = fallen;
  const { inside = [], outside = [] } = pictures.space.strokes;
  fallen = inside.length + outside.length;
  if (fallen <= before || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const [start, number] = [performance.now(), drawn];
  isRaining = true;
  (function fall() {
    const done = Math.min((performance.now() - start) / RAIN_MS, 1);
    const share = (before + done * (fallen - before)) / fallen;
    isRaining = done < 1 && !moving && number === drawn;
    if (moving || number !== drawn) return;
    each((stage, name) => {
      const strokes = { ...pictures[name].strokes };
      for (const pen of ["inside", "outside"]) {
        strokes[pen] &&= strokes[pen].slice(0, Math.round(share * strokes[pen].length));
      }
      stage.show({ ...pictures[name], strokes });
    });
    if (isRaining) requestAnimationFrame(fall);
  })();
}

export function showAllRows(checks) {
  if (checks?.number === drawn && !moving) showFrame({ checks: checks.content });
}

export function isDrawn() {
  const surfaces = [heat, ...Object.values(stages).map((stage) => stage.surface)];
  return channel.idle && !isRaining && !surfaces.some((surface) => surface?.isBuilding);
}
