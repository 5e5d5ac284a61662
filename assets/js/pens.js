// How each kind of stroke looks. Widths are in pixels at the usual size of type.

export const PENS = {
  grid: { colour: "grid", width: 1 },
  axis: { colour: "axis", width: 1.5 },
  ruling: { colour: "ruling", width: 1.2 },
  "fit ruling": { colour: "fit-ruling", width: 1.2 },
  "guess stem": { colour: "guess", width: 1.2, dash: "dot" },
  guess: { colour: "guess", width: 2, dash: "dash" },
  stem: { colour: "residual", width: 2.2 },
  fit: { colour: "fit", width: 3 },
  "null ruling": { colour: "residual", width: 0.8 },
  zero: { colour: "axis", width: 1.5, dash: "dash" },
  row: { colour: "column", width: 2.2 },
  interval: { colour: "column", width: 5 },
  inside: { colour: "guess", size: 3.5 },
  outside: { colour: "residual", size: 4.5 },
  region: { colour: "fit", width: 2.5 },
  trail: { colour: "guess", width: 3 },
  step: { colour: "guess", size: 7 },
  best: { colour: "fit", size: 11 },
  dot: { colour: "y", size: 11 },
  "small dot": { colour: "y", size: 6 },
};

/** The theme's colours and the size of type, read once for each redraw in full. */
export function readStyle(element) {
  const style = getComputedStyle(element);
  const known = {};
  return {
    colour: (name) => (known[name] ??= style.getPropertyValue(`--${name}`).trim()),
    weight: Number(style.getPropertyValue("--weight")),
  };
}

export function penTrace(name, type, { colour, weight }) {
  const pen = PENS[name];
  const flat = type === "scatter";
  const common = { type, uid: name.replace(" ", "-"), hoverinfo: "skip" };
  if (pen.size) {
    const size = pen.size * weight * (flat ? 1 : 0.5);
    return { ...common, mode: "markers", marker: { color: colour(pen.colour), size } };
  }
  const line = { color: colour(pen.colour), width: pen.width * weight * (flat ? 1 : 1.3) };
  return { ...common, mode: "lines", line: flat ? { ...line, dash: pen.dash } : line };
}

/** Lines come as pairs of points, and plotly lifts the pen at a null. */
export function penCoordinates(name, points, dimensions) {
  const axes = ["x", "y", "z"].slice(0, dimensions);
  // Plotly drops a trace that has no points, so an unused one waits out of sight.
  const drawn = points?.length ? points : [0, 1].map(() => axes.map(() => 99));
  const along = (k) =>
    PENS[name].size
      ? drawn.map((point) => point[k])
      : drawn.flatMap((point, at) => (at % 2 ? [point[k], null] : [point[k]]));
  return Object.fromEntries(axes.map((axis, k) => [axis, along(k)]));
}
