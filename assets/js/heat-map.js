// The matrix P in colour, with its entries where they fit.

import { readStyle } from "./pens.js";

const PIXELS = 336;
const NUMBERED_SIDE = 4;

export class HeatMap {
  #matrix = null;
  #drawn = null;
  #style = null;

  constructor(canvas) {
    this.canvas = canvas;
    canvas.width = canvas.height = PIXELS;
    const redraw = () => {
      this.#drawn = this.#style = null;
      this.show(this.#matrix);
    };
    document.addEventListener("restyle", redraw);
    document.fonts.addEventListener("loadingdone", redraw);
  }

  show(matrix) {
    const key = JSON.stringify(matrix);
    if (key === this.#drawn) return;
    [this.#matrix, this.#drawn, this.canvas.hidden] = [matrix, key, !matrix];
    if (!matrix) return;
    const { colour } = (this.#style ??= readStyle(this.canvas));
    // Kept off the graphics card, which the scenes need.
    const context = this.canvas.getContext("2d", { willReadFrequently: true });
    const [cell, numbered] = [PIXELS / matrix.length, matrix.length <= NUMBERED_SIDE];
    const largest = Math.max(...matrix.flat().map(Math.abs)) || 1;
    const gap = Math.min(cell / 14, 3);
    context.clearRect(0, 0, PIXELS, PIXELS);
    const font = `${Math.min(cell * 0.31, 40)}px Inter`;
    Object.assign(context, { font, textAlign: "center", textBaseline: "middle" });
    matrix.forEach((row, down) =>
      row.forEach((value, across) => {
        context.globalAlpha = 0.04 + ((numbered ? 0.5 : 0.95) * Math.abs(value)) / largest;
        context.fillStyle = colour(value < 0 ? "residual" : "fit");
        context.fillRect(across * cell, down * cell, cell - gap, cell - gap);
        if (!numbered) return;
        Object.assign(context, { globalAlpha: 1, fillStyle: colour("text") });
        const text = String(Number(value.toFixed(2))).replace("-", "−");
        context.fillText(text, (across + 0.5) * cell - 1, (down + 0.5) * cell, 0.92 * cell);
      }),
    );
  }
}
