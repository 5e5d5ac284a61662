// The table of samples. It is built here, not on the server, so a drag sends only numbers.

import { clamp } from "./vectors.js";

const DIGITS_WIDE = [5, 9];

const shortly = (value, digits) =>
  typeof value === "number" ? String(Number(value.toPrecision(digits))) : (value ?? "");

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export class SampleTable {
  #shape = null;
  #columns = [];
  #fields = [];
  #view = [0, Infinity];

  constructor(scroller, point) {
    this.scroller = scroller;
    this.table = scroller.appendChild(document.createElement("table"));
    const rowOf = ({ target }) => target.closest("tr")?.dataset.sample;
    scroller.addEventListener("pointerover", (event) => point(rowOf(event), false));
    scroller.addEventListener("pointerleave", () => point(null));
    scroller.addEventListener("focusin", ({ target }) => target.select?.());
    scroller.addEventListener("scroll", () => {
      this.#fill(true);
      this.#measureView();
    });
    scroller.addEventListener("input", ({ target }) => (target.typed = true));
    scroller.addEventListener("change", ({ target }) => (target.typed = false));
    scroller.addEventListener("keydown", (event) => event.key === "Enter" && this.#goDown(event));
  }

  show({ rows, columns }, live) {
    const shape = JSON.stringify([rows, columns.map((column) => [column.title, column.action])]);
    this.#columns = columns;
    if (shape !== this.#shape) this.#build(rows);
    this.#shape = shape;
    this.#fill(!live);
    if (live) return;
    this.#widen();
    this.#measureView();
  }

  light(name, scroll) {
    this.table.querySelector(".lit")?.classList.remove("lit");
    const row = name && this.table.querySelector(`[data-sample="${name}"]`);
    if (!row) return;
    row.classList.add("lit");
    const { scrollTop, clientHeight } = this.scroller;
    const top = row.offsetTop - row.offsetHeight;
    if (scroll && (top < scrollTop || top + 2 * row.offsetHeight > scrollTop + clientHeight)) {
      this.scroller.scrollTop = top - clientHeight / 3;
    }
  }

  /** During a drag only the rows in view are kept up. */
  #fill(all) {
    const [first, last] = all ? [0, Infinity] : this.#view;
    this.#fields.slice(first, last).forEach((fields, offset) =>
      fields.forEach((field, at) => {
        const { values, action } = this.#columns[at];
        const text = shortly(values[first + offset], action ? 10 : 4);
        const key = action ? "value" : "textContent";
        if (field[key] !== text && !field.typed) field[key] = text;
      }),
    );
  }

  #measureView() {
    const { scrollTop, scrollHeight, clientHeight } = this.scroller;
    const rows = (pixels) => Math.floor((pixels / scrollHeight) * (this.#fields.length + 1));
    if (scrollHeight) this.#view = [Math.max(rows(scrollTop) - 1, 0), rows(scrollTop + clientHeight) + 1];
  }

  /** A number that is cut short reads as another number. */
  #widen() {
    this.#columns.forEach((_, at) => {
      const lengths = this.#fields.map((row) => (row[at].value ?? row[at].textContent).length);
      const digits = clamp(Math.max(...lengths), ...DIGITS_WIDE);
      this.table.rows[0].cells[at + 1].style.width = `calc(${digits}ch + 0.9rem)`;
    });
  }

  #build(rows) {
    const focused = [...this.table.querySelectorAll("input, button")].indexOf(document.activeElement);
    const headings = this.#columns.map(({ title, colour }) =>
      make("th", { className: `ink-${colour}`, title }, title),
    );
    this.#fields = rows.map((number, sample) =>
      this.#columns.map(({ title, colour, action }) => {
        const field = make(action ? "input" : "span", { className: `ink-${colour}` });
        if (action) {
          Object.assign(field, { ariaLabel: `${title} of sample ${number}`, autocomplete: "off" });
          field.dataset.action = JSON.stringify({ ...action, sample });
        }
        return field;
      }),
    );
    const body = rows.map((number, sample) => {
      const remove = make("button", { ariaLabel: `Remove sample ${number}`, className: "bare" }, "×");
      remove.dataset.action = JSON.stringify({ type: "remove_sample", sample });
      const cells = [...this.#fields[sample], remove].map((field) => make("td", {}, field));
      const row = make("tr", {}, make("th", { scope: "row" }, number), ...cells);
      row.dataset.sample = `sample-${sample}`;
      return row;
    });
    const head = make("tr", {}, make("th", {}, "#"), ...headings, make("td", {}));
    this.table.replaceChildren(make("thead", {}, head), make("tbody", {}, ...body));
    const fields = this.table.querySelectorAll("input, button");
    fields[Math.min(focused, fields.length - 1)]?.focus();
  }

  #goDown({ target }) {
    const cell = target.closest("td");
    cell.parentNode.nextSibling?.cells[cell.cellIndex].querySelector("input")?.focus();
  }
}
