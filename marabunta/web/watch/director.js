/** Points the camera at the action, slowly enough that a hall can follow. */
import { FLAT } from "../draw/camera.js";
import { clamp, wrap } from "../scene/torus.js";

const PAN_MS = 2600;
const ZOOM_MS = 2000;
const ORBIT_MS = 14_000;
/** Cells kept clear round the outermost vessels. */
const MARGIN = 9;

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

/** @param {import("../draw/camera.js").Camera} camera @param {Ship[]} ships @param {number} elapsed Infinity to cut */
export function direct(camera, ships, elapsed) {
  const living = ships.filter(({ hp }) => hp);
  if (!living.length) return;
  const { size, centre } = camera;
  const middle = size.map((n, axis) =>
    arc(
      living.map(({ at }) => at[axis]),
      n,
      centre[axis],
    ),
  );
  camera.approach(middle, 1 - Math.exp(-elapsed / PAN_MS));

  const fits = camera.axes.map((axis, slot) => {
    if (axis === FLAT) return Infinity;
    const furthest = Math.max(...living.map(({ at }) => Math.abs(camera.local(at)[slot])));
    return size[axis] / (2 * (furthest + MARGIN));
  });
  const zoom = clamp(Math.min(...fits), 1, Math.max(1.8, Math.min(...size) / 60));
  // Widening is urgent, since somebody is out of the picture.
  camera.zoom += (zoom - camera.zoom) * (1 - Math.exp(-elapsed / (zoom < camera.zoom ? ZOOM_MS / 5 : ZOOM_MS)));
  if (!camera.flat && elapsed < Infinity) camera.yaw += elapsed / ORBIT_MS;
}
