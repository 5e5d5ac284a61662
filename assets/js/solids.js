// Arrows, bars and balls as one triangle mesh, since WebGL lines have no body and take no light.

import { add, cross, distance, scale, subtract, unit } from "./vectors.js";

const RADII = { arrow: 2, bar: 2, thin: 1, dashed: 1.1, ball: 4.5 };
const HEAD = { length: 17, radius: 6 };
const DASH = 11;
const MOST_DASHES = 40;
const SIDES = 8;

const emptyMesh = () => ({ x: [], y: [], z: [], i: [], j: [], k: [] });

function addPoint(mesh, [x, y, z]) {
  mesh.x.push(x);
  mesh.y.push(y);
  mesh.z.push(z);
}

function addQuad(mesh, a, b, c, d) {
  mesh.i.push(a, a);
  mesh.j.push(b, c);
  mesh.k.push(c, d);
}

/** Turns an outline of [distance along the axis, radius] about that axis. */
function lathe(mesh, start, axis, outline, colour, sides = SIDES) {
  const across = unit(cross(axis, Math.abs(axis[2]) < 0.9 ? [0, 0, 1] : [1, 0, 0]));
  const third = cross(axis, across);
  const first = mesh.x.length;
  outline.forEach(([along, radius], ring) => {
    const middle = add(start, scale(axis, along));
    for (let side = 0; side < sides; side++) {
      const angle = (2 * Math.PI * side) / sides;
      const [u, v] = [radius * Math.cos(angle), radius * Math.sin(angle)];
      addPoint(mesh, middle.map((value, k) => value + u * across[k] + v * third[k]));
      mesh.vertexcolor.push(colour);
      const [here, next] = [side, (side + 1) % sides].map((at) => first + ring * sides + at);
      if (ring) addQuad(mesh, here - sides, next - sides, next, here);
    }
  });
}

/** `pixel` is the length of one pixel in the picture, so thickness does not change with zoom. */
export function rodMesh(rods, pixel, colourOf) {
  const mesh = { ...emptyMesh(), vertexcolor: [] };
  for (const { ends: [start, end], colour: name, style } of rods) {
    const [colour, radius, size] = [colourOf(name), RADII[style] * pixel, distance(start, end)];
    const axis = unit(subtract(end, start));
    if (style === "ball" || (style === "arrow" && size < 4 * pixel)) {
      const round = RADII.ball * pixel;
      const outline = [0, 1, 2, 3, 4].map((step) => (step * Math.PI) / 4);
      const ball = outline.map((angle) => [-round * Math.cos(angle), round * Math.sin(angle)]);
      lathe(mesh, end, [0, 0, 1], ball, colour);
    } else if (size < pixel / 10) {
      continue;
    } else if (style === "arrow") {
      const neck = size - Math.min(HEAD.length * pixel, 0.6 * size);
      const head = ((size - neck) * HEAD.radius) / HEAD.length;
      const outline = [[0, 0], [0, radius], [neck, radius], [neck, head], [size, pixel / 4]];
      lathe(mesh, start, axis, outline, colour);
    } else if (style === "dashed") {
      const step = Math.max(DASH * pixel, size / MOST_DASHES);
      for (let at = 0; at < size; at += step) {
        lathe(mesh, start, axis, [[at, radius], [Math.min(at + 0.6 * step, size), radius]], colour, 4);
      }
    } else {
      lathe(mesh, start, axis, [[0, 0], [0, radius], [size, radius], [size, 0]], colour);
    }
  }
  return mesh;
}

export function sheetMesh(corners) {
  const mesh = emptyMesh();
  const hidden = [[99, 99, 99], [99, 98, 99], [98, 98, 99], [98, 99, 99]];
  (corners.length ? corners : hidden).forEach((corner, at) => {
    addPoint(mesh, corner);
    if (at % 4 === 3) addQuad(mesh, at - 3, at - 2, at - 1, at);
  });
  return mesh;
}
