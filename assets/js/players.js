// Step-by-step playback on the Solvers page. The server sends every step at once.

import { plotIn, setProps } from "./dash.js";
import { Gestures } from "./gestures.js";
import { Stage } from "./stage.js";

const PLAY_MS = 6000;

/** Calls `show` with a share from 0 to 1 on each frame, and returns a function that stops it. */
function play(show, ended = () => {}) {
  const start = performance.now();
  let frame = requestAnimationFrame(function step() {
    const share = Math.min((performance.now() - start) / PLAY_MS, 1);
    show(share);
    if (share < 1) frame = requestAnimationFrame(step);
    else ended();
  });
  return () => cancelAnimationFrame(frame);
}

/** Shows the start of each trace that holds its whole in `meta`, of the figure as it now is. */
function showFirst(id, countOf) {
  const graph = plotIn(id);
  const traces = [...(graph?.data ?? []).keys()].filter((at) => graph.data[at].meta);
  const wholes = traces.map((at) => graph.data[at].meta);
  const start = (axis) => wholes.map((whole) => whole[axis].slice(0, countOf(whole[axis].length)));
  const isShown = start("y").every((values, at) => values.length === graph.data[traces[at]].y.length);
  if (!isShown) Plotly.restyle(graph, { x: start("x"), y: start("y") }, traces);
}

const descent = { run: null, stage: null, stop: null, played: null };

function pause() {
  if (!descent.stop) return;
  descent.stop();
  descent.stop = null;
  setProps("descent-play", { children: "Play" });
}

export function playDescent() {
  if (descent.stop || !descent.run) return pause();
  setProps("descent-play", { children: "Pause" });
  descent.played = null;
  descent.stop = play((share) => {
    // The first steps are the large ones, so they get most of the time.
    const step = Math.round((descent.run.trail.length - 1) * share ** 2.5);
    if (step === descent.played) return;
    descent.played = step;
    setProps("descent-step", { value: step });
  }, pause);
}

export function showDescent(run, chosen) {
  // The player sets the slider to a number, and the user's hand sets it to text.
  if (run !== descent.run || typeof chosen === "string") pause();
  descent.run = run;
  if (!run) return "";
  if (!descent.stage) {
    descent.stage = Object.assign(new Stage("descent", "plane"), { camera: run.camera });
    new Gestures(descent.stage, {});
  }
  const { picture, trail, y, texts } = run;
  const step = Math.min(Number(chosen), trail.length - 1);
  const here = trail[step];
  const walked = trail.slice(1, step + 1).flatMap((point, at) => [trail[at], point]);
  const marks = [
    { ends: [here, here], colour: "guess", style: "ball" },
    { ends: [here, y], colour: "guess", style: "dashed" },
  ];
  descent.stage.show({
    ...picture,
    origin: null,
    strokes: { ...picture.strokes, trail: walked },
    rods: [...picture.rods, ...marks],
    labels: [...picture.labels, { text: run.name, at: here, from: y, colour: "guess", style: "symbol" }],
  });
  const isLast = step === trail.length - 1;
  for (const id of ["contours-graph", "loss-graph"]) showFirst(id, (all) => (isLast ? all : step + 1));
  return texts[step];
}

let stopStream = null;

export function playStream() {
  stopStream?.();
  stopStream = play((share) => showFirst("stream-graph", (all) => Math.ceil(share * all)));
}
