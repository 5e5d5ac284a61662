// Step-by-step playback on the Solvers page. The server sends every step at once.

import { Gestures } from "./gestures.js";
import { Stage } from "./stage.js";
import { byId } from "./status.js";

const PLAY_MS = 6000;
const graphIn = (id) => byId(id)?.querySelector(".js-plotly-plot");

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

export class DescentPlayer {
  #stop = null;

  load(run) {
    this.run = run;
    this.#pause();
    if (!this.stage) this.#mount(run.camera);
    this.slider.max = this.slider.value = run.trail.length - 1;
    this.#showStep();
  }

  #mount(camera) {
    this.stage = new Stage(byId("descent-stage"), "plane");
    this.stage.camera = camera;
    new Gestures(this.stage, {});
    [this.slider, this.button] = [byId("descent-step"), byId("descent-play")];
    this.slider.addEventListener("input", () => (this.#pause(), this.#showStep()));
    this.button.addEventListener("click", () => (this.#stop ? this.#pause() : this.#play()));
  }

  #play() {
    this.button.textContent = "Pause";
    const advance = (share) => {
      // The first steps are the large ones, so they get most of the time.
      const step = String(Math.round(Number(this.slider.max) * share ** 2.5));
      if (step === this.slider.value) return;
      this.slider.value = step;
      this.#showStep(true);
    };
    this.#stop = play(advance, () => this.#pause());
  }

  #pause() {
    this.#stop?.();
    this.#stop = null;
    if (this.button) this.button.textContent = "Play";
  }

  #showStep(atOnce = false) {
    const step = Number(this.slider.value);
    const { picture, trail, y, texts, paths } = this.run;
    const here = trail[step];
    const walked = trail.slice(1, step + 1).flatMap((point, at) => [trail[at], point]);
    const marks = [
      { ends: [here, here], colour: "guess", style: "ball" },
      { ends: [here, y], colour: "guess", style: "dashed" },
    ];
    this.stage.show({
      ...picture,
      strokes: { ...picture.strokes, trail: walked },
      rods: [...picture.rods, ...marks],
      labels: [...picture.labels, { text: "𝑋𝜃", at: here, from: y, colour: "guess", style: "symbol" }],
    });
    byId("descent-now").textContent = texts[step];
    if (!atOnce && step === trail.length - 1 && !this.cut) return;
    this.cut = step < trail.length - 1;
    for (const [id, { x, y: heights }] of Object.entries(paths)) {
      const graph = graphIn(id);
      const upTo = (values) => [values.slice(0, step + 1)];
      if (graph) Plotly.restyle(graph, { x: upTo(x), y: upTo(heights) }, graph.data.length - 1);
    }
  }
}

let stopStream = null;

export function playStream(figure) {
  const graph = graphIn("stream-graph");
  const whole = figure.layout.meta.traces;
  stopStream?.();
  stopStream = play((share) => {
    const upTo = (values) => values.slice(0, Math.ceil(share * values.length));
    Plotly.restyle(graph, { y: whole.map(upTo) });
  });
}
