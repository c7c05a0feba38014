/** Points the camera at the action, slowly enough that a hall can follow. */
import { clamp, wrap } from "../scene/torus.js";

const PAN_MS = 2600;
const ZOOM_MS = 2000;
const ORBIT_MS = 14_000;
/** Cells kept clear round the outermost vessels: on a flat map, and in depth. */
const [MARGIN, DEEP_MARGIN] = [9, 2.5];
/** The fewest cells that a view in depth shows from top to bottom. */
const CLOSEST = 14;

/**
 * The shortest arc of a circle that holds all the values.
 * Of two nearly as short, the nearer one wins, or the camera would swing between them.
 * @param {number[]} values @param {number} n @param {number} near
 */
function arc(values, n, near) {
  const sorted = values.map((value) => wrap(value, n)).sort((a, b) => a - b);
  let best = { middle: near, cost: Infinity };
  sorted.forEach((first, index) => {
    const span = index ? sorted[index - 1] + n - first : sorted[sorted.length - 1] - first;
    const cost = span + 0.4 * Math.abs(wrap(first + span / 2 - near, n));
    if (cost < best.cost) best = { middle: first + span / 2, cost };
  });
  return best.middle;
}

/** @typedef {import("../draw/camera.js").Camera} Camera */
/** @typedef {{at: Wire.Cell, radius?: number}} Subject */

/** The zoom that holds all the subjects. A flat map stays nearly whole, since it is easy to read so.
 * @param {Camera} camera @param {Subject[]} subjects */
function flatZoom(camera, subjects) {
  const fits = [0, 1].map((slot) => {
    const furthest = Math.max(...subjects.map(({ at, radius = 0 }) => Math.abs(camera.local(at)[slot]) + radius));
    return camera.extent[slot] / (2 * (furthest + MARGIN));
  });
  return clamp(Math.min(...fits), 1, Math.max(1.8, Math.min(...camera.size) / 60));
}

/** In depth, the subjects fill the picture, however little of the universe that leaves in it.
 * @param {Camera} camera @param {Subject[]} subjects */
function deepZoom(camera, subjects) {
  camera.prepare();
  const { width, height } = camera.frame;
  const middle = camera.place(0, 0, 0);
  const shares = subjects.map(({ at, radius = 0 }) => {
    const { x, y, scale } = camera.project(at);
    const margin = Math.max(radius, DEEP_MARGIN) * scale;
    return 2 * Math.max((Math.abs(x - middle.x) + margin) / width, (Math.abs(y - middle.y) + margin) / height);
  });
  return Math.max(1, camera.zoom / Math.max(...shares, (CLOSEST * camera.scale) / height));
}

/** @param {Camera} camera @param {Scene} scene @param {number} elapsed Infinity to cut */
export function direct(camera, { ships, beacons }, elapsed) {
  /** @type {Subject[]} */
  const subjects = [...ships.filter(({ hp }) => hp), ...beacons];
  if (!subjects.length || !camera.frame.height) return;
  const { size, centre } = camera;
  const middle = size.map((n, axis) =>
    arc(
      subjects.map(({ at }) => at[axis]),
      n,
      centre[axis],
    ),
  );
  camera.approach(middle, 1 - Math.exp(-elapsed / PAN_MS));

  const zoom = (camera.flat ? flatZoom : deepZoom)(camera, subjects);
  // Widening is urgent, since somebody is out of the picture.
  camera.zoom += (zoom - camera.zoom) * (1 - Math.exp(-elapsed / (zoom < camera.zoom ? ZOOM_MS / 8 : ZOOM_MS)));
  if (!camera.flat && elapsed < Infinity) camera.yaw += elapsed / ORBIT_MS;
}
