/** The geometry of a universe whose edges meet. */

/** One component of the shortest way round, in [-n/2, n/2). @param {number} value @param {number} n */
export const wrap = (value, n) => value - n * Math.floor(value / n + 0.5);

/** @param {Wire.Cell} from @param {Wire.Cell} to @param {Wire.Cell} size */
export const offset = (from, to, size) => size.map((n, axis) => wrap(to[axis] - from[axis], n));

/** @param {Wire.Cell} at @param {Wire.Cell} way @param {number} [share] */
export const along = (at, way, share = 1) => at.map((part, axis) => part + way[axis] * share);

/** @param {Wire.Cell} way */
export const length = (way) => Math.hypot(...way);

/** @param {Wire.Cell} from @param {Wire.Cell} to @param {Wire.Cell} size */
export const distance = (from, to, size) => length(offset(from, to, size));

/** @param {Wire.Cell} from @param {Wire.Cell} to @param {Wire.Cell} size */
export const sameCell = (from, to, size) => inRadar(from, 1, to, size);

/** Radar measures by Manhattan distance.
 * @param {Wire.Cell} from @param {number} range @param {Wire.Cell} to @param {Wire.Cell} size */
export function inRadar(from, range, to, size) {
  let sum = 0;
  for (let axis = 0; axis < size.length; axis++) sum += Math.abs(wrap(to[axis] - from[axis], size[axis]));
  return sum < range;
}

/** A name for a cell that is the same from every side. @param {Wire.Cell} at @param {Wire.Cell} size */
export const cellKey = (at, size) => size.map((n, axis) => wrap(at[axis], n)).join();

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

const EPSILON = 1e-9;

/** The offsets that a line of this Euclidean length crosses, rounded as the server rounds them.
 * @param {Wire.Cell} direction @param {number} [reach] */
export function line(direction, reach = length(direction)) {
  const longest = Math.max(...direction.map(Math.abs));
  const steps = longest && Math.floor((reach * longest) / length(direction) + EPSILON);
  const round = (/** @type {number} */ value) => Math.sign(value) * Math.ceil(Math.abs(value) - 0.5 - EPSILON) + 0;
  return Array.from({ length: steps }, (_, step) => direction.map((part) => round(((step + 1) * part) / longest)));
}

/** The whole-number move along `way` that is no longer than `reach`. @param {Wire.Cell} way @param {number} reach */
export function within(way, reach) {
  const share = reach / length(way);
  return share >= 1 ? way : way.map((part) => Math.trunc(part * share) + 0);
}
