// One scene on the page: a graph, its labels and handles, and the camera that looks at it.

import { DeepSurface } from "./deep-surface.js";
import { FlatSurface } from "./flat-surface.js";
import { Handles, handlesOf } from "./handles.js";
import { Labels } from "./labels.js";

const FLIGHT_MS = 700;
const PATIENCE_MS = 16;

export class Stage {
  camera = null;
  picture = null;
  /** The handle being dragged and where it is, which is ahead of the last reply. */
  held = null;
  #lit = null;
  #flight = 0;
  #patience = 0;
  #surfaces = {};
  #holder;
  #sheetColour;

  constructor(element, sheetColour) {
    this.element = element;
    this.#sheetColour = sheetColour;
    this.#holder = element.appendChild(document.createElement("div"));
    this.labels = new Labels(element);
    this.handles = new Handles(element);
    new ResizeObserver(() => this.#resized()).observe(element);
    document.addEventListener("restyle", () => this.restyle());
    document.fonts.addEventListener("loadingdone", () => {
      this.labels.forgetSizes();
      this.drawOverlay();
    });
  }

  get isDeep() {
    return this.picture?.dimensions === 3;
  }

  get surface() {
    return this.#surfaces[this.picture?.dimensions];
  }

  get blind() {
    return this.element.classList.contains("no-webgl") && this.isDeep;
  }

  show(picture) {
    this.picture = picture;
    // Graphs are kept, not rebuilt, because a browser allows only a few WebGL contexts.
    if (!this.surface) {
      const Kind = this.isDeep ? DeepSurface : FlatSurface;
      this.#surfaces[picture.dimensions] = new Kind(this.#holder, this.#sheetColour);
      this.#measure(this.surface);
    }
    if (this.element.dataset.dimensions !== String(picture.dimensions)) {
      this.element.dataset.dimensions = picture.dimensions;
      this.element.tabIndex = this.isDeep ? 0 : -1;
      for (const each of Object.values(this.#surfaces)) {
        each.graph.classList.toggle("away", each !== this.surface);
      }
    }
    if (!this.blind) this.surface.draw(picture);
    if (this.isDeep && !this.surface.works) this.element.classList.add("no-webgl");
    this.drawOverlay();
  }

  look(camera) {
    cancelAnimationFrame(this.#flight);
    this.camera = camera;
    this.#surfaces[3]?.look(camera);
    if (this.picture) this.show(this.picture);
  }

  flyTo(camera) {
    cancelAnimationFrame(this.#flight);
    if (!this.isDeep || matchMedia("(prefers-reduced-motion: reduce)").matches) {
      return this.look(camera);
    }
    const [from, start] = [{ ...this.camera }, performance.now()];
    from.yaw += 360 * Math.round((camera.yaw - from.yaw) / 360);
    if (Object.keys(camera).every((key) => camera[key] === from[key])) return;
    const step = () => {
      const done = Math.min((performance.now() - start) / FLIGHT_MS, 1);
      const eased = done * done * (3 - 2 * done);
      const mix = (key) => [key, from[key] + eased * (camera[key] - from[key])];
      this.surface.setMoving(done < 1);
      this.look(done < 1 ? Object.fromEntries(Object.keys(camera).map(mix)) : camera);
      if (done < 1) this.#flight = requestAnimationFrame(step);
    };
    step();
  }

  light(name) {
    this.#lit = name;
    if (!this.picture || this.blind) return;
    const lines = [
      ...(this.picture.highlights[name] ?? []),
      ...(this.handles.get(name)?.lights ?? []),
      ...(this.held?.guides ?? []),
    ];
    this.handles.light(name, lines, this.surface);
  }

  /** The reply moves the held handle in the same paint as all else, unless it is slow to come. */
  expectReply() {
    this.#patience ||= setTimeout(() => this.drawOverlay(), PATIENCE_MS);
  }

  drawOverlay() {
    clearTimeout(this.#patience);
    this.#patience = 0;
    if (!this.picture) return;
    const { picture, surface, held, blind } = this;
    const handles = (blind ? [] : handlesOf(picture)).map((handle) =>
      handle.name === held?.name ? { ...handle, at: held.at } : handle,
    );
    this.labels.draw(blind ? { ...picture, labels: [] } : picture, surface);
    this.handles.draw(handles, surface, Boolean(held));
    this.light(this.#lit);
  }

  restyle() {
    Object.values(this.#surfaces).forEach((surface) => this.#measure(surface));
    this.labels.forgetSizes();
    if (this.picture) this.show(this.picture);
  }

  get #size() {
    return [this.element.clientWidth, this.element.clientHeight].map((side) => Math.max(side, 120));
  }

  #resized() {
    const [width, height] = this.#size;
    if (width !== this.surface?.width || height !== this.surface?.height) this.restyle();
  }

  #measure(surface) {
    surface.measure(...this.#size);
    surface.look?.(this.camera);
  }
}
