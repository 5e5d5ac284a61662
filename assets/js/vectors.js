// Arithmetic on points of the screen and of a picture, in two or three dimensions.

export const add = (a, b) => a.map((value, k) => value + b[k]);
export const subtract = (a, b) => a.map((value, k) => value - b[k]);
export const scale = (a, factor) => a.map((value) => value * factor);
export const dot = (a, b) => a.reduce((sum, value, k) => sum + value * b[k], 0);
export const length = (a) => Math.sqrt(dot(a, a));
export const distance = (a, b) => length(subtract(a, b));
export const unit = (a) => scale(a, 1 / (length(a) || 1));
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
