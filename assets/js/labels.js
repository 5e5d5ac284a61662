// Text over a picture. It is HTML, so it is sharp, takes any script, and is never read as markup.

import { clamp, length, subtract } from "./vectors.js";

const TURNS = [0, 40, -40, 80, -80, 125, -125, 180].map((degrees) => (degrees * Math.PI) / 180);
const STRAIGHT_OUT = [0, 1];
/** A turn and a multiple of the gap. An axis title stays outside its axis, past the ticks. */
const TRIES = {
  usual: [1, 2.2].flatMap((reach) => TURNS.map((turn) => [turn, reach])),
  side: [1, 2.5, 4].flatMap((reach) => TURNS.slice(0, 5).map((turn) => [turn, reach])),
  tick: [STRAIGHT_OUT],
  title: [1, 1.5, 2].flatMap((reach) => TURNS.slice(0, 3).map((turn) => [turn, reach])),
};
const GAPS = { tick: 6, title: 30, "top title": 8, axis: 5, side: 8 };
const USUAL_GAP = 14;

const overlap = (a, b) =>
  [0, 1].every((k) => Math.abs(a.middle[k] - b.middle[k]) < (a.size[k] + b.size[k]) / 2 + 1);

function crosses([start, end], box) {
  const [dx, dy] = subtract(end, start);
  const [x, y] = subtract(box.middle, start);
  const bounds = { middle: [start[0] + dx / 2, start[1] + dy / 2], size: [dx, dy].map(Math.abs) };
  const reach = (Math.abs(dx) * box.size[1] + Math.abs(dy) * box.size[0]) / 2;
  return overlap(bounds, box) && Math.abs(dx * y - dy * x) < reach;
}

export class Labels {
  #sizes = new Map();
  #captionDepth = null;

  constructor(parent) {
    this.element = parent.appendChild(document.createElement("div"));
    this.element.className = "labels";
    this.element.ariaHidden = "true";
  }

  forgetSizes() {
    this.#sizes.clear();
    this.forgetCaption();
  }

  forgetCaption() {
    this.#captionDepth = null;
  }

  /** Each goes beside its point, away from what it names, or turns aside if that place is taken. */
  draw({ labels, handles, rods }, surface, covers) {
    const spans = this.#write(labels);
    const sizes = labels.map((label, at) => this.#sizeOf(label, spans[at]));
    const taken = handles.map(({ at }) => ({ middle: surface.toScreen(at), size: [16, 16] }));
    const lines = rods.map(({ ends }) => ends.map((end) => surface.toScreen(end)));
    const room = [surface.width, surface.height];
    this.#captionDepth ??= this.#measureCaption();
    taken.push({ middle: [0, 0], size: [Infinity, 2 * this.#captionDepth] });
    taken.push(...covers);
    const isFaint = (at) => labels[at].style === "axis" || labels[at].style.includes("small");
    for (const at of [...labels.keys()].sort((a, b) => isFaint(a) - isFaint(b))) {
      const [label, size] = [labels[at], sizes[at]];
      const point = surface.toScreen(label.at);
      const outward = subtract(point, surface.toScreen(label.from));
      const angle = length(outward) > 2 ? Math.atan2(outward[1], outward[0]) : -0.8;
      const gap = (GAPS[label.style] ?? USUAL_GAP) * surface.style.weight;
      const placeAt = ([turn, reach]) => {
        const way = [Math.cos(angle + turn), Math.sin(angle + turn)];
        const half = Math.min(...way.map((part, k) => size[k] / 2 / Math.abs(part)));
        const middle = point.map((value, k) =>
          clamp(value + way[k] * (reach * gap + half), size[k] / 2 + 4, room[k] - size[k] / 2 - 4),
        );
        return { middle, size };
      };
      const isClear = (place) => !taken.some((other) => overlap(place, other));
      const isOpen = (place) => isClear(place) && !lines.some((line) => crosses(line, place));
      const firstThatIs = (test) => {
        const found = (TRIES[label.style] ?? TRIES.usual).find((each) => test(placeAt(each)));
        return found && placeAt(found);
      };
      const free = firstThatIs(isOpen) ?? (isFaint(at) ? null : firstThatIs(isClear));
      const inView = point.every((value, k) => value > -20 && value < room[k] + 20);
      const place = free ?? (label.style === "tick" || isFaint(at) ? null : placeAt(STRAIGHT_OUT));
      spans[at].style.opacity = place && inView ? 1 : 0;
      if (!place) continue;
      taken.push(place);
      const [x, y] = place.middle.map((value, k) => Math.round(value - size[k] / 2));
      spans[at].style.transform = `translate(${x}px, ${y}px)`;
    }
  }

  /** How far the stage runs under its caption. */
  #measureCaption() {
    const caption = this.element.closest(".scene")?.querySelector("header p");
    if (!caption?.getClientRects().length) return 0;
    return Math.max(caption.parentNode.getBoundingClientRect().bottom - this.element.getBoundingClientRect().top, 0);
  }

  #write(labels) {
    const spans = this.element.children;
    while (spans.length > labels.length) this.element.lastChild.remove();
    while (spans.length < labels.length) this.element.append(document.createElement("span"));
    labels.forEach(({ text, colour, style }, at) => {
      const names = `ink-${colour} ${style}`;
      if (spans[at].textContent !== text) spans[at].textContent = text;
      if (spans[at].className !== names) spans[at].className = names;
    });
    return spans;
  }

  #sizeOf({ text, style }, span) {
    const key = `${style}:${text}`;
    if (this.#sizes.size > 2000) this.#sizes.clear();
    if (!this.#sizes.has(key)) this.#sizes.set(key, [span.offsetWidth, span.offsetHeight]);
    return this.#sizes.get(key);
  }
}
