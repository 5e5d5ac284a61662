// Every private name of plotly.js that the app uses. The public calls take 50 ms or more a frame,
// because they rebuild the whole figure. pyproject.toml bounds plotly's version for this file.

const sceneOf = (graph) => graph?._fullLayout?.scene?._scene;

export const hasScene = (graph) => Boolean(sceneOf(graph)?.traces);

/** The app has its own handles, so plotly's picking pass and hover code would be wasted work. */
export function stopPicking(graph) {
  const { glplot } = sceneOf(graph);
  glplot.onrender = null;
  // Its recovery waits for a lost context that never comes back. The surface makes a new one.
  glplot.oncontextloss = null;
  for (const object of glplot.objects) object.pickSlots = 0;
  // Removing an object makes it let go of buffers that nothing uses, and stop reading them back.
  const nothing = {};
  glplot.add(nothing);
  glplot.remove(nothing);
}

const channels = {};
const channelsOf = (hex) =>
  (channels[hex] ??= [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16) / 255));

/** Plotly's own update parses the colour of every vertex, which is most of a frame's time. */
function moveColouredMesh(scene, { uid, x, y, z, i, j, k, vertexcolor }) {
  const [xScale, yScale, zScale] = scene.dataScale;
  scene.traces[uid].mesh.update({
    positions: x.map((_, at) => [x[at] * xScale, y[at] * yScale, z[at] * zScale]),
    cells: i.map((_, at) => [i[at], j[at], k[at]]),
    vertexColors: vertexcolor.map(channelsOf),
    vertexNormalsEpsilon: 0,
  });
}

export function moveTrace(graph, index, coordinates) {
  Object.assign(graph.data[index], coordinates);
  const trace = Object.assign(graph._fullData[index], coordinates);
  if (trace.type !== "heatmap") trace._length = coordinates.x.length;
  if (trace.type === "scatter" || trace.type === "heatmap") {
    const points = trace._module.calc(graph, trace);
    Object.assign(points[0], { trace, t: {} });
    graph.calcdata[index] = points;
    return;
  }
  const scene = sceneOf(graph);
  if (trace.vertexcolor) moveColouredMesh(scene, trace);
  else scene.traces[trace.uid].update(trace);
  scene.glplot.update();
}

/** Given a transition, even one of no length, plotly leaves the other traces alone. */
export function redrawFlat(graph, indices) {
  const subplot = graph._fullLayout._plots.xy;
  const { type, _module } = graph._fullData[0];
  const moved = indices.map((index) => graph.calcdata[index]);
  _module.plot(graph, subplot, moved, subplot.plot.select(`.${type}layer`), { duration: 0 });
}

/** An orthographic scene zooms by its aspect ratio. */
export function aim(graph, eye, aspect) {
  const { camera, glplot } = sceneOf(graph);
  camera.lookAt(eye, [0, 0, 0], [0, 0, 1]);
  glplot.setAspectratio({ x: aspect, y: aspect, z: aspect });
  glplot.update();
}

export function setPixelRatio(graph, ratio) {
  const { glplot } = sceneOf(graph);
  if (glplot.pixelRatio === ratio) return;
  glplot.pixelRatio = ratio;
  glplot.update();
}

export function rendererName(graph) {
  const { gl } = sceneOf(graph).glplot;
  const names = gl.getExtension("WEBGL_debug_renderer_info");
  return gl.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
}
