// A 2D picture. The square from −1 to 1 fills the graph, less room for the scales.

import { penCoordinates, penTrace } from "./pens.js";
import { redrawFlat } from "./plotly-internals.js";
import { Surface } from "./surface.js";

export class FlatSurface extends Surface {
  #square = false;

  /** Pixels per unit of the picture, rightwards and downwards, and where its middle is. */
  get #frame() {
    const [left, right, top, bottom] = [58, 20, 34, 50].map((side) => side * this.style.weight);
    const half = [(this.width - left - right) / 2, (this.height - top - bottom) / 2];
    const [across, down] = this.#square ? Array(2).fill(Math.min(...half)) : half;
    return { pixels: [across, -down], middle: [left + half[0], top + half[1]] };
  }

  draw(picture) {
    if (picture.square !== this.#square) this.outdate();
    this.#square = picture.square;
    super.draw(picture);
  }

  toScreen(point) {
    const { pixels, middle } = this.#frame;
    return point.map((value, k) => middle[k] + value * pixels[k]);
  }

  fromScreen(offset) {
    return offset.map((value, k) => value / this.#frame.pixels[k]);
  }

  layers(picture, pens) {
    return pens.map((pen) => ({
      source: picture.strokes[pen],
      look: () => penTrace(pen, "scatter", this.style),
      coordinates: () => penCoordinates(pen, picture.strokes[pen], 2),
    }));
  }

  layout() {
    const { pixels, middle } = this.#frame;
    const axis = (k, ends) => ({
      visible: false,
      range: ends.map((end) => (end - middle[k]) / pixels[k]),
    });
    return { xaxis: axis(0, [0, this.width]), yaxis: axis(1, [this.height, 0]) };
  }

  moved(indices) {
    redrawFlat(this.graph, indices);
  }
}
