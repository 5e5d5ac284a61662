// One scene on the page: a graph, its labels and handles, and the camera that looks at it.

import { byId } from "./dash.js";
import { DeepSurface } from "./deep-surface.js";
import { FlatSurface } from "./flat-surface.js";
import { Handles, handlesOf } from "./handles.js";
import { Labels } from "./labels.js";

const FLIGHT_MS = 700;
const PATIENCE_MS = 16;
const NOTICE_MARGIN = 24;

export class Stage {
  camera = null;
  picture = null;
  /** The handle being dragged and where it is, which is ahead of the last reply. */
  held = null;
  /** The boxes of controls that lie over the picture, which labels keep clear of. */
  #choosers = [];
  #lit = null;
  #flight = 0;
  #patience = 0;
  #surfaces = {};
  #name;
  #sheetColour;

  /** `name` is that given to `stage` in hatspace/pages/controls.py. */
  constructor(name, sheetColour) {
    const element = (this.element = byId(`${name}-stage`));
    this.#name = name;
    this.#sheetColour = sheetColour;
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
    return Boolean(this.surface?.lacksWebGL);
  }

  show(picture) {
    this.picture = picture;
    // Graphs are kept, not rebuilt, because a browser allows only a few WebGL contexts.
    if (!this.surface) {
      const Kind = this.isDeep ? DeepSurface : FlatSurface;
      const id = `${this.#name}-graph-${picture.dimensions}`;
      const redraw = () => this.show(this.picture);
      this.#surfaces[picture.dimensions] = new Kind(id, redraw, this.#sheetColour);
      this.#measure(this.surface);
    }
    if (this.element.dataset.dimensions !== String(picture.dimensions)) {
      this.element.dataset.dimensions = picture.dimensions;
      this.element.tabIndex = this.isDeep ? 0 : -1;
      for (const each of Object.values(this.#surfaces)) {
        each.holder.classList.toggle("away", each !== this.surface);
      }
    }
    if (!this.blind) this.surface.draw(picture);
    this.element.classList.toggle("no-webgl", this.blind);
    if (!this.surface.isBuilding) this.drawOverlay();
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
    this.labels.draw(blind ? { ...picture, labels: [] } : picture, surface, [...this.#placeNotice(), ...this.#choosers]);
    this.handles.markOrigin(picture.origin && surface.toScreen(picture.origin));
    this.handles.draw(handles, surface, Boolean(held));
    this.light(this.#lit);
  }

  /** At the bottom, or at the top if Py or y is down there. Returns the box that it covers. */
  #placeNotice() {
    const notice = this.element.parentElement.querySelector("#notice");
    if (!notice?.firstChild) return [];
    const { picture, surface } = this;
    const depth = notice.offsetHeight;
    const marks = [picture.fitted, picture.handles[0]?.at].filter(Boolean);
    const [py, y = py] = marks.map((point) => surface.toScreen(point)[1]);
    const isLow = (down) => down > surface.height - depth - NOTICE_MARGIN;
    const isHigh = isLow(py) || (isLow(y) && py > depth + NOTICE_MARGIN);
    notice.classList.toggle("high", isHigh);
    return [{ middle: [0, isHigh ? 0 : surface.height], size: [Infinity, 2 * depth] }];
  }

  /** After the panels around the stage have changed. */
  measureCovers() {
    this.labels.forgetCaption();
    const pair = this.element.parentElement.querySelector("#pair");
    if (!pair) return;
    const [box, own] = [pair, this.element].map((each) => each.getBoundingClientRect());
    const middle = [box.x + box.width / 2 - own.x, box.y + box.height / 2 - own.y];
    this.#choosers = box.height ? [{ middle, size: [box.width, box.height] }] : [];
  }

  restyle() {
    this.measureCovers();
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
