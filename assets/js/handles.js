// The points that can be grabbed: focusable elements over the graph, and lines that light up.

import { distance } from "./vectors.js";

const SVG = "http://www.w3.org/2000/svg";
const TAB_STOPS = 12;

/** Samples are many, so the server sends them as lists beside the drawn dots. */
export function handlesOf({ handles, samples, strokes }) {
  const dots = strokes.dot ?? strokes["small dot"] ?? [];
  const stems = strokes.stem ?? [];
  const ofSamples = (samples.places ?? []).map((sample, at) => ({
    name: `sample-${sample}`,
    at: dots[at],
    colour: "y",
    spoken: `Sample ${samples.rows[at]}`,
    action: { type: "drag_sample", sample },
    lights: [
      { ends: stems.slice(2 * at, 2 * at + 2), colour: "residual" },
      { ends: [dots[at], [...dots[at].slice(0, -1), samples.floor]], colour: "muted", guide: true },
    ],
    crowded: dots.length > TAB_STOPS,
    skipped: dots.length > TAB_STOPS && at > 0,
  }));
  return [...handles, ...ofSamples];
}

export class Handles {
  #shown = new Map();

  constructor(parent) {
    this.lights = parent.appendChild(document.createElementNS(SVG, "svg"));
    this.lights.ariaHidden = "true";
    this.lights.classList.add("lights");
    this.element = parent.appendChild(document.createElement("div"));
    this.element.className = "handles";
    this.origin = parent.appendChild(document.createElement("span"));
  }

  get(name) {
    return this.#shown.get(name)?.handle;
  }

  /** A handle keeps its element, and so its focus, from frame to frame. */
  draw(handles, surface, moving) {
    const names = new Set(handles.map((handle) => handle.name));
    for (const [name, { button }] of this.#shown) {
      if (!names.has(name) && this.#shown.delete(name)) button.remove();
    }
    for (const handle of handles) {
      const shown = this.#shown.get(handle.name) ?? this.#create(handle.name);
      const look = [handle.colour, handle.spoken, handle.locked, handle.crowded].join();
      // A description that changed on every frame would swamp a screen reader.
      if (shown.look !== look && !(moving && shown.look)) {
        this.#describe(shown.button, handle);
        shown.look = look;
      }
      shown.handle = handle;
      this.#place(handle.name, surface.toScreen(handle.at));
    }
  }

  markOrigin(point) {
    this.origin.hidden = !point;
    if (!point) return;
    this.origin.dataset.point = "origin";
    this.origin.style.transform = `translate(${point[0]}px, ${point[1]}px)`;
  }

  #place(name, point) {
    const shown = this.#shown.get(name);
    if (shown.point && distance(shown.point, point) < 0.05) return;
    shown.point = point;
    shown.button.style.transform = `translate(${point[0]}px, ${point[1]}px)`;
  }

  /** Hit areas overlap, so the nearest wins, and one that can move wins a tie. */
  nearest(point, reach, touched) {
    let best = null;
    for (const { handle, point: there } of this.#shown.values()) {
      const gap = distance(point, there) + (handle.locked ? 6 : 0) - (handle.name === touched);
      if (gap < reach) [best, reach] = [handle, gap];
    }
    return best;
  }

  focus(name) {
    this.#shown.get(name)?.button.focus({ preventScroll: true, focusVisible: false });
  }

  light(name, lines, surface) {
    this.element.querySelector(".lit")?.classList.remove("lit");
    this.#shown.get(name)?.button.classList.add("lit");
    const drawn = lines.map(({ ends, colour, guide }) => {
      const line = document.createElementNS(SVG, "polyline");
      line.setAttribute("points", ends.map((end) => surface.toScreen(end)).join(" "));
      line.setAttribute("class", `ink-${colour}${guide ? " guide" : ""}`);
      return line;
    });
    if (drawn.length || this.lights.firstChild) this.lights.replaceChildren(...drawn);
  }

  #create(name) {
    const button = this.element.appendChild(document.createElement("button"));
    button.dataset.handle = name;
    button.ariaRoleDescription = "movable point";
    button.setAttribute("aria-describedby", "handle-help");
    return this.#shown.set(name, { button }).get(name);
  }

  #describe(button, { colour, spoken, locked, crowded, skipped }) {
    button.className = `ink-${colour}${locked ? " locked" : ""}${crowded ? " crowded" : ""}`;
    button.ariaLabel = locked ? `${spoken}. ${locked}` : spoken;
    button.tabIndex = skipped ? -1 : 0;
  }
}
