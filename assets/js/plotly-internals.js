// Every private name of plotly.js that the app uses. The public calls take 50 ms or more a frame,
// because they rebuild the whole figure. pyproject.toml bounds plotly's version for this file.

const sceneOf = (graph) => graph._fullLayout?.scene?._scene;

export const hasScene = (graph) => Boolean(sceneOf(graph)?.traces);

/** The app has its own handles, so plotly's picking pass and hover code would be wasted work. */
export function stopPicking(graph) {
  const { glplot } = sceneOf(graph);
  glplot.onrender = null;
  for (const object of glplot.objects) object.drawPick = null;
}

export function moveTrace(graph, index, coordinates) {
  Object.assign(graph.data[index], coordinates);
  const trace = Object.assign(graph._fullData[index], coordinates);
  trace._length = coordinates.x.length;
  if (trace.type === "scatter") {
    const points = trace._module.calc(graph, trace);
    Object.assign(points[0], { trace, t: {} });
    graph.calcdata[index] = points;
  } else {
    sceneOf(graph).traces[trace.uid].update(trace);
    sceneOf(graph).glplot.update();
  }
}

/** Flat traces are drawn together, once all have moved. */
export function redrawFlat(graph) {
  const subplot = graph._fullLayout._plots.xy;
  const scatter = graph._fullData[0]._module;
  scatter.plot(graph, subplot, graph.calcdata, subplot.plot.select(".scatterlayer"));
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
