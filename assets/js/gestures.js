// Pointer, touch and keys on a stage. On a handle they drag it; elsewhere they move the camera.

import { Drag } from "./drag.js";
import { add, clamp, distance, scale, subtract, unit } from "./vectors.js";

const DEGREES_A_PIXEL = 0.4;
const KEY_PIXELS = 8;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS = { "+": 1.15, "=": 1.15, "-": 1 / 1.15 };
const NEIGHBOURS = { ",": -1, ".": 1 };

export class Gestures {
  #pointers = new Map();
  #drag = null;
  #grab = null;
  #keyOffset = null;
  #turned = false;
  #wheelTimer = 0;

  /** `on` has move(action), release(action), orbited(), point(name), refuse(why) and lock(). */
  constructor(stage, on) {
    this.stage = stage;
    this.on = on;
    const listen = (type, handler) => stage.element.addEventListener(type, handler.bind(this));
    listen("pointerdown", this.#press);
    listen("pointermove", this.#move);
    listen("pointerup", this.#lift);
    listen("pointercancel", this.#lift);
    listen("pointerleave", () => this.#drag || on.point?.(null));
    listen("keydown", this.#keyDown);
    listen("keyup", (event) => (event.key in ARROWS || event.key in ZOOMS) && this.#endByKey());
    listen("focusin", (event) => on.point?.(event.target.dataset.handle));
    listen("focusout", () => (this.#endByKey(), on.point?.(null)));
    stage.element.addEventListener("wheel", this.#wheel.bind(this), { passive: false });
  }

  get active() {
    return Boolean(this.#drag) || this.#turned;
  }

  #place(event) {
    const box = this.stage.element.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  #under(event) {
    const reach = event.pointerType === "touch" ? 30 : 20;
    return this.stage.handles.nearest(this.#place(event), reach, event.target.dataset?.handle);
  }

  #press(event) {
    if (event.button || this.#drag || !this.stage.picture) return;
    const handle = this.#pointers.size ? null : this.#under(event);
    if (handle?.locked) return this.on.refuse(handle.locked);
    if (!handle && !this.stage.isDeep) return;
    event.preventDefault();
    this.stage.element.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, [event.clientX, event.clientY]);
    if (!handle) return;
    this.stage.handles.focus(handle.name);
    this.#drag = new Drag(this.stage, handle);
    this.#grab = [event.clientX, event.clientY];
  }

  #move(event) {
    const [before, now] = [this.#pointers.get(event.pointerId), [event.clientX, event.clientY]];
    if (!before) {
      if (!this.#drag && this.stage.picture) this.on.point?.(this.#under(event)?.name);
      return;
    }
    if (!distance(before, now)) return;
    this.#pointers.set(event.pointerId, now);
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (this.#drag) {
      const lock = event.shiftKey ? "nearest" : this.on.lock();
      this.on.move(this.#drag.moveBy(subtract(now, this.#grab), { lock, snap: !event.altKey }));
    } else if (other) {
      this.#turn([0, 0], distance(now, other) / (distance(before, other) || 1));
    } else {
      this.#turn(subtract(now, before));
    }
  }

  #lift(event) {
    if (event.type === "pointerup") this.#move(event);
    if (this.#pointers.delete(event.pointerId) && !this.#pointers.size) this.#end();
  }

  #wheel(event) {
    // A plain wheel scrolls the page. A trackpad's pinch arrives as a wheel with Ctrl.
    if (!this.stage.isDeep || !event.ctrlKey || this.#drag) return;
    event.preventDefault();
    this.#turn([0, 0], Math.exp(-clamp(event.deltaY, -25, 25) / 120));
    clearTimeout(this.#wheelTimer);
    this.#wheelTimer = setTimeout(() => this.#endByKey(), 200);
  }

  #keyDown(event) {
    if (this.#pointers.size || event.ctrlKey || event.metaKey || event.altKey) return;
    const handle = this.stage.handles.get(event.target.dataset.handle);
    const way = ARROWS[event.key] && scale(ARROWS[event.key], KEY_PIXELS * (event.shiftKey ? 4 : 1));
    if (way && handle?.locked) this.on.refuse(handle.locked);
    else if (way && handle) this.#nudge(handle, way);
    else if (way && this.stage.isDeep) this.#turn(scale(way, 2));
    else if (event.key in ZOOMS && this.stage.isDeep) this.#turn([0, 0], ZOOMS[event.key]);
    else if (event.key in NEIGHBOURS && handle) this.#focusNeighbour(event);
    else return;
    event.preventDefault();
  }

  #nudge(handle, way) {
    const lock = this.on.lock();
    if (!this.#drag) {
      const at = this.stage.held?.name === handle.name ? this.stage.held.at : handle.at;
      [this.#drag, this.#keyOffset] = [new Drag(this.stage, { ...handle, at }), [0, 0]];
    }
    // Along a locked axis, up and right mean more, whichever way it points.
    const axis = this.stage.picture.axes[handle.lock ?? lock];
    if (axis) way = scale(unit(this.#drag.onScreen(axis.along)), way[0] - way[1]);
    this.#keyOffset = add(this.#keyOffset, way);
    this.on.move(this.#drag.moveBy(this.#keyOffset, { lock, byKey: true }));
  }

  #focusNeighbour({ target, key }) {
    (NEIGHBOURS[key] > 0 ? target.nextSibling : target.previousSibling)?.focus();
  }

  #turn([across, down], zoomBy = 1) {
    const { yaw, pitch, zoom } = this.stage.camera;
    const rounded = (value) => Math.round(100 * value) / 100;
    this.#turned = true;
    this.stage.surface.setMoving(true);
    this.stage.look({
      yaw: rounded((yaw - DEGREES_A_PIXEL * across) % 360),
      pitch: rounded(clamp(pitch + DEGREES_A_PIXEL * down, -90, 90)),
      zoom: clamp(zoom * zoomBy, 0.3, 5),
    });
  }

  #endByKey() {
    if (!this.#pointers.size) this.#end();
  }

  #end() {
    const [action, turned] = [this.#drag?.action, this.#turned];
    [this.#drag, this.#turned] = [null, false];
    if (action) this.on.release(action);
    if (turned) {
      this.stage.surface.setMoving(false);
      this.on.orbited?.();
    }
  }
}
