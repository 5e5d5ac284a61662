// Times each pointer move until both scenes are updated, and until WebGL has finished painting.

window.timings = [];
let start = 0;
addEventListener("pointermove", () => (start = performance.now()), { capture: true });

window.scenesUpdated = () => {
  const updated = performance.now() - start;
  // Plotly draws in an animation frame that was booked before this one.
  requestAnimationFrame(() => {
    for (const canvas of document.querySelectorAll(".gl-container canvas")) {
      const gl = canvas.getContext("webgl");
      gl.bindFramebuffer(gl.FRAMEBUFFER, null);
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    }
    setTimeout(() => window.timings.push([updated, performance.now() - start]));
  });
};

/** As stock plotly figures. A text trace is a cheaper way to label them than annotations. */
window.shownFigures = () =>
  Object.values(window.hatspace.stages).map(({ surface, picture }) => {
    const layout = surface.layoutInFull();
    const [x, y, z] = [0, 1, 2].map((axis) => picture.labels.map(({ at }) => at[axis]));
    const labels = { mode: "text", text: picture.labels.map(({ text }) => text), hoverinfo: "skip" };
    const trace = layout.scene ? { type: "scatter3d", x, y, z } : { type: "scatter", x, y };
    return { data: [...surface.graph.data, { ...labels, ...trace }], layout };
  });

if (window.hatspace) {
  document.addEventListener("drawn", ({ detail }) => {
    if (!detail.live) return;
    window.lastAction = detail.action;
    window.scenesUpdated();
  });
} else {
  let [move, drawn] = [0, 0];
  addEventListener("pointermove", () => window.dash_clientside.set_props("move", { data: ++move }));
  for (const graph of document.querySelectorAll(".js-plotly-plot")) {
    graph.on("plotly_react", () => ++drawn % 2 || window.scenesUpdated());
  }
}
