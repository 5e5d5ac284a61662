// A 3D picture, seen without perspective and at one scale on all axes, so right angles stay right.

import { penCoordinates, penTrace } from "./pens.js";
import { aim, hasScene, rendererName, setPixelRatio, stopPicking } from "./plotly-internals.js";
import { rodMesh, sheetMesh } from "./solids.js";
import { Surface } from "./surface.js";
import { add, clamp, cross, dot, scale } from "./vectors.js";

const REACH = 6;
const EYE_DISTANCE = 150;
const RESTORE_MS = 300;
const BEHIND_PIXELS = 7;
const MATTE = { specular: 0, fresnel: 0, facenormalsepsilon: 0, vertexnormalsepsilon: 0 };

export class DeepSurface extends Surface {
  #inSoftware = false;
  #moving = false;

  constructor(id, redraw, sheetColour) {
    super(id, redraw);
    this.sheetColour = sheetColour;
    // The event does not bubble.
    this.holder.addEventListener("webglcontextlost", (event) => this.#replaceContext(event), true);
  }

  /** Browsers take a context away after sleep, or when other tabs need it. */
  #replaceContext(event) {
    event.stopPropagation();
    if (this.isBuilding) return;
    this.isBuilding = true;
    setTimeout(() => {
      Plotly.purge(this.graph);
      this.isBuilding = false;
      this.outdate();
      this.redraw();
    }, RESTORE_MS);
  }

  get works() {
    return hasScene(this.graph);
  }

  look({ yaw, pitch, zoom }) {
    // Straight down has no "up", so stop a hair short of it.
    const [turn, tilt] = [yaw, clamp(pitch, -89.95, 89.95)].map((angle) => (angle * Math.PI) / 180);
    this.right = [Math.cos(turn), Math.sin(turn), 0];
    this.eye = [Math.cos(tilt) * Math.sin(turn), -Math.cos(tilt) * Math.cos(turn), Math.sin(tilt)];
    this.up = cross(this.eye, this.right);
    this.pixels = zoom * Math.min(this.width / 2.85, this.height / 2.05);
    if (this.works && !this.isBuilding) aim(this.graph, scale(this.eye, EYE_DISTANCE), this.#aspect);
  }

  /** Plotly's view is two units high, and its axes span the aspect ratio. */
  get #aspect() {
    return (4 * REACH * this.pixels) / this.height;
  }

  toScreen(point) {
    return [
      this.width / 2 + this.pixels * dot(point, this.right),
      this.height / 2 - this.pixels * dot(point, this.up),
    ];
  }

  fromScreen([across, down]) {
    return scale(add(scale(this.right, across), scale(this.up, -down)), 1 / this.pixels);
  }

  layers(picture, pens) {
    const { colour, weight } = this.style;
    const mesh = { type: "mesh3d", hoverinfo: "skip" };
    // Moved straight back, the floor looks the same but no longer cuts through what lies on it.
    const back = scale(this.eye, (-BEHIND_PIXELS * weight) / this.pixels);
    const behind = (points) => (picture.rods.length ? points?.map((p) => add(p, back)) : points);
    const rods = {
      source: [picture.rods, this.pixels],
      look: () => ({ ...mesh, uid: "rods", lighting: { ...MATTE, ambient: 0.86, diffuse: 0.3 } }),
      coordinates: () => rodMesh(picture.rods, weight / this.pixels, colour),
    };
    const sheet = {
      source: behind(picture.sheet),
      look: () => ({
        ...mesh,
        uid: "sheet",
        color: colour(this.sheetColour),
        opacity: 0.17,
        lighting: { ...MATTE, ambient: 1, diffuse: 0 },
      }),
      coordinates: () => sheetMesh(sheet.source),
    };
    const strokes = pens.map((pen) => ({
      source: behind(picture.strokes[pen]),
      look: () => penTrace(pen, "scatter3d", this.style),
      coordinates: () => penCoordinates(pen, behind(picture.strokes[pen]), 3),
    }));
    return [...(picture.rods.length ? [rods] : []), ...strokes, sheet];
  }

  layout() {
    const axis = () => ({ visible: false, range: [-REACH, REACH], showspikes: false });
    const [x, y, z] = scale(this.eye, EYE_DISTANCE);
    return {
      scene: {
        xaxis: axis(),
        yaxis: axis(),
        zaxis: axis(),
        bgcolor: this.style.colour("paper"),
        aspectmode: "manual",
        aspectratio: { x: this.#aspect, y: this.#aspect, z: this.#aspect },
        camera: { eye: { x, y, z }, projection: { type: "orthographic" } },
        dragmode: false,
        hovermode: false,
      },
    };
  }

  built() {
    this.lacksWebGL = !this.works;
    if (this.lacksWebGL) return;
    stopPicking(this.graph);
    aim(this.graph, scale(this.eye, EYE_DISTANCE), this.#aspect);
    this.#inSoftware = /swiftshader|llvmpipe|software|basic render/i.test(rendererName(this.graph));
    this.setMoving(this.#moving);
  }

  /** Without a graphics card every pixel costs time, so sharpness waits until the motion ends. */
  setMoving(moving) {
    this.#moving = moving;
    const sharp = Math.max(devicePixelRatio, 2);
    if (this.works) setPixelRatio(this.graph, moving && this.#inSoftware ? 1 : sharp);
  }
}
