// The matrix P in colour, with its entries where they fit.

import { redrawFlat } from "./plotly-internals.js";
import { Surface } from "./surface.js";

const FOLLOW_MS = 40;
const NUMBERED_SIDE = 4;
const GAPPED_SIDE = 12;

export class HeatMap extends Surface {
  #matrix = null;
  #coming = null;
  #timer = 0;

  constructor(id) {
    super(id, () => this.#timer || this.show(this.#matrix));
    const restyle = () => {
      this.measure(this.holder.clientWidth, this.holder.clientHeight);
      this.show(this.#matrix);
    };
    document.addEventListener("restyle", restyle);
    new ResizeObserver(restyle).observe(this.holder);
  }

  /** Redrawing costs a third of a frame, so in a drag the scenes come first and it follows. */
  showSoon(matrix) {
    this.#coming = matrix;
    this.#timer ||= setTimeout(() => this.show(this.#coming), FOLLOW_MS);
  }

  show(matrix) {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (matrix?.length !== this.#matrix?.length) this.outdate();
    this.#matrix = matrix;
    this.holder.classList.toggle("empty", !matrix);
    if (matrix && this.width) this.draw({ strokes: {} });
  }

  layers() {
    const z = this.#matrix;
    const { colour } = this.style;
    const isNumbered = z.length <= NUMBERED_SIDE;
    const gap = z.length <= GAPPED_SIDE ? 1 : 0;
    // Behind numbers the colours stay pale.
    const full = (Math.max(...z.flat().map(Math.abs)) || 1) * (isNumbered ? 1.9 : 1);
    const short = (value) => String(Number(value.toFixed(2))).replace("-", "−");
    const look = () => ({
      type: "heatmap",
      colorscale: ["residual", "page", "fit"].map((name, at) => [at / 2, colour(name)]),
      showscale: false,
      xgap: gap,
      ygap: gap,
      texttemplate: isNumbered ? "%{text}" : "",
      textfont: { family: "Inter", color: colour("text"), size: Math.min((0.3 * this.width) / z.length, 14) },
    });
    const coordinates = () => ({ z, zmin: -full, zmax: full, text: z.map((row) => row.map(short)) });
    return [{ source: z, look, coordinates }];
  }

  layout() {
    const ends = [-0.5, this.#matrix.length - 0.5];
    return { xaxis: { visible: false, range: ends }, yaxis: { visible: false, range: [...ends].reverse() } };
  }

  moved(indices) {
    redrawFlat(this.graph, indices);
  }
}
