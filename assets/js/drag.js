// One drag of one handle. Pointer and keyboard both give it an offset in pixels.

import { add, clamp, distance, dot, length, scale, subtract, unit } from "./vectors.js";

const SNAP_TO_TIP = 12;
const SNAP_TO_SHAFT = 5;
const EDGE = 6;
const EDGE_ON = 0.12;

export class Drag {
  constructor(stage, handle) {
    this.stage = stage;
    this.handle = handle;
    this.start = stage.surface.toScreen(handle.at);
    this.plane = stage.picture.plane;
    this.action = null;
  }

  /**
   * `lock` is an index into the picture's axes, "nearest" or "plane". A handle's own lock wins.
   * With no lock, it moves `within` two directions of its own, if it has them.
   */
  moveBy(offset, { lock = null, snap = true, byKey = false } = {}) {
    const { stage, handle } = this;
    const room = [stage.surface.width, stage.surface.height];
    const inside = add(this.start, offset).map((value, k) => clamp(value, EDGE, room[k] - EDGE));
    offset = subtract(inside, this.start);
    const unlocked = lock === null ? handle.within : null;
    const within = (handle.lock ?? lock) === "plane" ? this.plane : unlocked;
    const axis = within ? null : this.#axis(lock, offset);
    const directions = within ?? (axis && [axis]);
    const step = directions ? this.#along(directions, offset) : stage.surface.fromScreen(offset);
    const snapped = snap && !axis ? this.#snapped(inside, byKey) : null;
    const at = snapped?.at ?? add(handle.at, step);
    const ends = axis && [-4, 4].map((reach) => add(handle.at, scale(axis, reach)));
    stage.held = { name: handle.name, at, guides: axis && [{ ends, colour: "muted", guide: true }] };
    stage.expectReply();
    this.action = { ...handle.action, to: at, ...snapped?.action };
    return this.action;
  }

  /** How far a direction of the picture runs on the screen. */
  onScreen(direction) {
    return subtract(this.stage.surface.toScreen(add(this.handle.at, direction)), this.start);
  }

  #axis(lock, offset) {
    const axes = this.stage.picture.axes.map((axis) => axis.along);
    if (lock !== "nearest") return axes[lock] ?? null;
    const agreement = (axis) => Math.abs(dot(unit(this.onScreen(axis)), offset));
    return axes.reduce((best, axis) => (agreement(axis) > agreement(best) ? axis : best));
  }

  /** The step within a line or plane that follows the pointer. Seen edge-on, it holds back. */
  #along(directions, offset) {
    const [first = scale(this.handle.at, 0), second] = directions;
    const least = EDGE_ON / length(this.stage.surface.fromScreen([1, 0]));
    const [u, v] = [first, second ?? first].map((direction) => this.onScreen(direction));
    const area = u[0] * v[1] - u[1] * v[0];
    if (Math.abs(area) > least * Math.max(length(u), length(v))) {
      const [a, b] = [offset[0] * v[1] - offset[1] * v[0], u[0] * offset[1] - u[1] * offset[0]];
      return add(scale(first, a / area), scale(second, b / area));
    }
    const [longer, seen] = length(v) > length(u) ? [second, v] : [first, u];
    return scale(longer, dot(seen, offset) / Math.max(dot(seen, seen), least * least));
  }

  /** No pointer can land exactly on another column, so coming close counts. */
  #snapped(point, byKey) {
    // A tip that starts close must be able to leave, or to stay close without snapping.
    if (!byKey && distance(point, this.start) < SNAP_TO_TIP) return null;
    for (const { onto, ends } of this.handle.snaps ?? []) {
      const [foot, tip] = ends.map((end) => this.stage.surface.toScreen(end));
      const shaft = subtract(tip, foot);
      const shareAt = (place) => clamp(dot(subtract(place, foot), shaft) / (dot(shaft, shaft) || 1), 0, 1);
      const gapAt = (place) => distance(place, add(foot, scale(shaft, shareAt(place))));
      let share = shareAt(point);
      if (distance(point, foot) < SNAP_TO_TIP) share = 0;
      else if (distance(point, tip) < SNAP_TO_TIP) share = 1;
      else if (gapAt(point) > SNAP_TO_SHAFT) continue;
      const at = add(ends[0], scale(subtract(ends[1], ends[0]), share));
      const target = this.stage.surface.toScreen(at);
      const isLeaving = distance(point, target) >= distance(this.start, target);
      const startsOnShaft = gapAt(this.start) < 1 && share > 0;
      if (byKey && (isLeaving || startsOnShaft)) continue;
      return { at, action: { onto, share } };
    }
    return null;
  }
}
