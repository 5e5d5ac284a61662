// A plotly graph that shows pictures. It is built once, and after that only its coordinates move.

import { moveTrace } from "./plotly-internals.js";
import { PENS, readStyle } from "./pens.js";

export class Surface {
  #pens = [];
  #drawn = [];
  #stale = true;

  constructor(parent) {
    this.graph = parent.appendChild(document.createElement("div"));
    this.graph.className = "surface";
    this.graph.ariaHidden = "true";
  }

  /** After a change of size or theme. */
  measure(width, height) {
    Object.assign(this, { width, height, style: readStyle(this.graph) });
    this.#stale = true;
  }

  draw(picture) {
    const wanted = (pen) => pen in picture.strokes || this.#pens.includes(pen);
    const pens = Object.keys(PENS).filter(wanted);
    const layers = this.layers(picture, pens);
    const keys = layers.map((layer) => JSON.stringify(layer.source));
    if (this.#stale || layers.length !== this.#drawn.length) {
      const traces = layers.map((layer) => ({ ...layer.look(), ...layer.coordinates() }));
      Plotly.react(this.graph, traces, this.layoutInFull(), {
        displayModeBar: false,
        showSendToCloud: false,
        ...this.config(),
      });
      this.built();
    } else {
      const changed = [...layers.keys()].filter((at) => keys[at] !== this.#drawn[at]);
      for (const at of changed) moveTrace(this.graph, at, layers[at].coordinates());
      if (changed.length) this.moved(changed);
    }
    [this.#pens, this.#drawn, this.#stale] = [pens, keys, false];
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
