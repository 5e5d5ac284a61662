// The SampleTable component. A frame sends it only numbers, and updates only the rows in view.

import { useFrame } from "./components.js";
import { byId } from "./dash.js";
import { send } from "./outbox.js";

const h = (...parts) => React.createElement(...parts);
const WHOLE_CHARACTERS = 12;
const DIGIT_EMS = 0.65;
const PADDING_EMS = 0.9;
const ROWS_IN_VIEW = 14;

/** A typed value is shown whole if it is short. A number is rounded, and never cut. */
function textOf(value, isTyped) {
  if (typeof value !== "number") return value ?? "";
  if (isTyped && String(value).length <= WHOLE_CHARACTERS) return String(value);
  const wholeDigits = Math.abs(value) < 1e15 ? Math.abs(value).toFixed(0).length : 0;
  const rounded = Number(value.toPrecision(Math.max(isTyped ? 6 : 4, wholeDigits)));
  return rounded && Math.abs(rounded) < 1e-4 ? rounded.toExponential() : String(rounded);
}

/** `drawn` is the number of the last action that the page shows. */
function Cell({ text, action, label, drawn }) {
  // What was typed stays until the page shows the action that it became.
  const [draft, setDraft] = React.useState(null);
  const isTyping = Boolean(draft) && !draft.sentAs;
  const shown = isTyping || draft?.sentAs > drawn ? draft.text : text;

  function commit() {
    if (!isTyping) return;
    const isNew = draft.text.trim() !== draft.before;
    setDraft(isNew ? { ...draft, sentAs: send({ ...action, value: draft.text }) } : null);
  }
  function onKeyDown(event) {
    const isUndo = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
    if (isTyping && (event.key === "Escape" || isUndo)) {
      event.preventDefault();
      setDraft(null);
    } else if (event.key === "Enter") {
      const cell = event.target.closest("td");
      const below = cell.parentNode.nextSibling?.cells[cell.cellIndex].firstChild;
      if (below) below.focus();
      else commit();
    }
  }
  return h("input", {
    value: shown,
    "aria-label": label,
    autoComplete: "off",
    onChange: ({ target }) => setDraft({ text: target.value, before: isTyping ? draft.before : shown }),
    onFocus: ({ target }) => target.select(),
    onBlur: commit,
    onKeyDown,
  });
}

function Row({ sample, row, texts, columns, drawn }) {
  const cells = columns.map(({ name, title, colour, action }, at) => {
    const label = `${name ?? title} of sample ${row}`;
    const field = action
      ? h(Cell, { text: texts[at], action: { ...action, sample }, label, drawn })
      : h("span", null, texts[at]);
    return h("td", { key: `${colour} ${name}`, className: `ink-${colour}` }, field);
  });
  // The second click of a double click would land on the next row, which has moved up.
  const remove = ({ detail }) => detail > 1 || send({ type: "remove_sample", row });
  const props = { className: "bare", "aria-label": `Remove sample ${row}`, onClick: remove };
  return h(
    "tr",
    { "data-sample": `sample-${sample}` },
    h("th", { scope: "row" }, row),
    cells,
    h("td", null, h("button", props, "×")),
  );
}

let KeptRow = null;
const isSame = (a, b) => a.columns === b.columns && a.texts.every((text, at) => text === b.texts[at]);

export function SampleTable({ id, content }) {
  KeptRow ??= React.memo(Row, isSame);
  const frame = useFrame(id);
  const scroller = React.useRef(null);
  const [firstInView, setFirstInView] = React.useState(0);
  const { rows = [], columns = [], number } = content ?? {};
  const textsIn = (source, sample) => source.map(({ values, action }) => textOf(values[sample], action));
  const atRest = React.useMemo(() => rows.map((_, sample) => textsIn(columns, sample)), [content]);
  useScrollToNewRow(scroller, rows);

  const fits = frame?.rows.length === rows.length && frame.columns.length === columns.length;
  const isLive = (sample) => fits && sample >= firstInView && sample < firstInView + ROWS_IN_VIEW;
  const texts = atRest.map((kept, sample) => (isLive(sample) ? textsIn(frame.columns, sample) : kept));
  // A heading may take two lines.
  const characters = columns.map(({ title }, at) =>
    Math.max(3, Math.min(title.length, 9), ...texts.map((each) => each[at].length)),
  );
  const ems = [String(rows.at(-1)).length, ...characters].map((count) => DIGIT_EMS * count + PADDING_EMS);
  const headings = [{ title: "#", colour: "muted" }, ...columns].map(({ title, name, colour }, at) =>
    h("th", { key: at, className: `ink-${colour}`, title: name, style: { width: `${ems[at]}em` } }, title),
  );
  useWholeColumns(scroller, ems.join());
  const body = rows.map((row, sample) =>
    h(KeptRow, { key: row, sample, row, columns, texts: texts[sample], drawn: number }),
  );
  const onScroll = ({ target }) =>
    setFirstInView(Math.floor((target.scrollTop / target.scrollHeight) * rows.length) - 2);
  const table = h(
    "table",
    { style: { "--ems": ems.reduce((sum, width) => sum + width, 1.5) } },
    h("thead", null, h("tr", null, headings, h("td"))),
    h("tbody", null, body),
  );
  return h("div", { id, ref: scroller, onScroll }, content && table);
}

/** Half a number reads as another number, so a column that is partly scrolled away is left blank. */
function useWholeColumns(scroller, widths) {
  React.useEffect(() => {
    const box = scroller.current;
    function clip() {
      const table = box.firstChild;
      if (!table) return;
      const edges = [...table.rows[0].cells].map((cell) => cell.offsetLeft).concat(table.offsetWidth);
      const seen = edges.filter((edge) => edge > box.scrollLeft - 2 && edge < box.scrollLeft + box.clientWidth + 2);
      const isWhole = seen.length === edges.length || seen.length < 2;
      table.style.clipPath = isWhole ? "" : `inset(0 ${table.offsetWidth - seen.at(-1)}px 0 ${seen[0]}px)`;
    }
    const observer = new ResizeObserver(clip);
    observer.observe(box);
    box.addEventListener("scroll", clip);
    return () => {
      observer.disconnect();
      box.removeEventListener("scroll", clip);
    };
  }, [widths]);
}

function useScrollToNewRow(scroller, rows) {
  const before = React.useRef(rows);
  React.useEffect(() => {
    const grew = rows.length === before.current.length + 1 && rows.at(-2) === before.current.at(-1);
    if (grew) scroller.current.scrollTop = scroller.current.scrollHeight;
    before.current = rows;
  }, [rows]);
}

/** Marks the row of the sample that is pointed at, and brings it into view if asked. */
export function lightRow(name, scroll) {
  const scroller = byId("samples");
  scroller.querySelector(".lit")?.classList.remove("lit");
  const row = name && scroller.querySelector(`[data-sample="${name}"]`);
  if (!row) return;
  row.classList.add("lit");
  const { scrollTop, clientHeight } = scroller;
  const top = row.offsetTop - row.offsetHeight;
  if (scroll && (top < scrollTop || top + 2 * row.offsetHeight > scrollTop + clientHeight)) {
    scroller.scrollTop = top - clientHeight / 3;
  }
}
