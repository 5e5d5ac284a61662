// A dcc.Graph that shows pictures. It gets a new figure only when the set of traces or the style
// changes. Otherwise the coordinates of its traces are moved in place.

import { byId, plotIn, setProps } from "./dash.js";
import { PENS, readStyle } from "./pens.js";
import { moveTrace } from "./plotly-internals.js";

let figures = 0;

export class Surface {
  isBuilding = false;
  #pens = [];
  #drawn = [];
  #stale = true;

  /** `redraw` is called when a new figure is up, since the picture may have moved on by then. */
  constructor(id, redraw) {
    this.id = id;
    this.redraw = redraw;
    this.holder = byId(id).parentElement;
  }

  get graph() {
    return plotIn(this.id);
  }

  /** After a change of size or theme. */
  measure(width, height) {
    Object.assign(this, { width, height, style: readStyle(this.holder) });
    this.outdate();
  }

  draw(picture) {
    if (this.isBuilding) return;
    const wanted = (pen) => pen in picture.strokes || this.#pens.includes(pen);
    const pens = Object.keys(PENS).filter(wanted);
    const layers = this.layers(picture, pens);
    const keys = layers.map((layer) => JSON.stringify(layer.source));
    if (this.#stale || layers.length !== this.#drawn.length) {
      this.#build(layers.map((layer) => ({ ...layer.look(), ...layer.coordinates() })));
    } else {
      const changed = [...layers.keys()].filter((at) => keys[at] !== this.#drawn[at]);
      for (const at of changed) moveTrace(this.graph, at, layers[at].coordinates());
      if (changed.length) this.moved(changed);
    }
    [this.#pens, this.#drawn, this.#stale] = [pens, keys, false];
  }

  /** The next draw makes a new figure. */
  outdate() {
    this.#stale = true;
  }

  async #build(data) {
    this.isBuilding = true;
    const meta = ++figures;
    setProps(this.id, { figure: { data, layout: { ...this.layoutInFull(), meta } } });
    do await new Promise(requestAnimationFrame);
    while (this.graph?.layout?.meta !== meta);
    this.isBuilding = false;
    this.built();
    this.redraw();
  }

  layoutInFull() {
    return {
      width: this.width,
      height: this.height,
      margin: { l: 0, r: 0, t: 0, b: 0 },
      paper_bgcolor: this.style.colour("paper"),
      plot_bgcolor: this.style.colour("paper"),
      showlegend: false,
      hovermode: false,
      ...this.layout(),
    };
  }

  built() {}

  moved() {}

  setMoving() {}
}
