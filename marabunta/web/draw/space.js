/** The universe itself: its grid or box, and its asteroids. */
import { wrap } from "../scene/torus.js";
import { rock } from "./sprites.js";

/** @typedef {import("./brush.js").Brush} Brush */

const LINES = "#8fb0ff";
const DUST = ["#3d4260", "#5a6082", "#838aae", "#b4bad8"];
/** Beyond this many, asteroids are specks: a path for each shade is far cheaper than a picture for each rock. */
const MOST_ROCKS = 1000;

/** Grid lines on a plane, fixed to the universe so that they slide as the camera moves.
 * @param {Brush} brush @param {number[]} slots the two screen axes of the plane @param {number} level its height */
function grid(brush, slots, level) {
  const { camera } = brush;
  const { extent } = camera;
  const step = 5 * 2 ** Math.max(0, Math.ceil(Math.log2(11 / camera.scale)));
  for (const [slot, other] of [slots, slots.toReversed()]) {
    for (let cell = 0; cell < extent[slot]; cell += step) {
      const end = [0, level, 0];
      end[slot] = wrap(cell - 0.5 - camera.centre[camera.axes[slot]], extent[slot]);
      brush.segment(
        camera.placeLocal(end.with(other, -extent[other] / 2)),
        camera.placeLocal(end.with(other, extent[other] / 2)),
      );
    }
  }
}

/** @param {Brush} brush */
export function drawBounds(brush) {
  const { camera, pen } = brush;
  const half = camera.extent.map((n) => n / 2);
  /** @param {number} bits one for each axis */
  const corner = (bits) => camera.placeLocal(half.map((n, slot) => (bits & (1 << slot) ? n : -n)));
  // In depth, the floor is what the eye measures heights from.
  const floor = camera.flat ? [0, 1, 3, 2] : [2, 3, 7, 6];
  pen.globalAlpha = camera.flat ? 0.3 : 0.16;
  pen.fillStyle = camera.flat ? "#040716" : "#3552a8";
  pen.beginPath();
  for (const { x, y } of floor.map(corner)) pen.lineTo(x, y);
  pen.fill();
  brush.stroke(LINES, 1, camera.flat ? 0.085 : 0.2, () => grid(brush, camera.flat ? [0, 1] : [0, 2], half[1]));
  for (let bits = 0; bits < (camera.flat ? 4 : 8); bits++) {
    for (const bit of camera.flat ? [1, 2] : [1, 2, 4]) {
      if (bits & bit) continue;
      const [from, to] = [corner(bits), corner(bits | bit)];
      brush.stroke(LINES, 1.5, (from.light + to.light) * (camera.flat ? 0.16 : 0.3), () => brush.segment(from, to));
    }
  }
}

/** A line from a vessel down to the floor, which tells its depth. @param {Brush} brush @param {Wire.Cell} at @param {string} colour */
export function drawPlumbLine(brush, at, colour) {
  const { camera, pen } = brush;
  const top = camera.local(at);
  const foot = camera.placeLocal(top.with(1, camera.extent[1] / 2));
  const radius = 5 * brush.unit;
  brush.stroke(colour, 1, 0.4 * foot.light + 0.08, () => {
    brush.segment(camera.placeLocal(top), foot);
    pen.moveTo(foot.x + radius, foot.y);
    pen.ellipse(foot.x, foot.y, radius, radius * Math.abs(Math.sin(camera.pitch)), 0, 0, Math.PI * 2);
  });
}

/** @param {Brush} brush @param {Wire.Cell[]} asteroids @param {(spot: Spot) => boolean} visible */
export function drawAsteroids(brush, asteroids, visible) {
  const { camera, pen } = brush;
  if (asteroids.length <= MOST_ROCKS || (camera.flat && camera.scale > 8)) {
    // In depth, all that lies along a line of sight piles up, and would hide the vessels.
    const [radius, alpha] = camera.flat ? [0.78, 1] : [0.42, 0.7];
    for (const at of asteroids) {
      const spot = camera.project(at);
      const seed = Math.abs(at[0] * 3 + at[1] * 5);
      if (visible(spot))
        brush.stamp(rock(seed), spot, Math.max(2, spot.scale * radius), spot.light * alpha * camera.presence(at));
    }
    return;
  }
  /** @type {Spot[][]} */
  const shades = DUST.map(() => []);
  for (const at of asteroids) {
    const spot = camera.project(at);
    spot.light *= camera.presence(at);
    if (visible(spot)) shades[Math.ceil(spot.light * DUST.length) - 1].push(spot);
  }
  pen.globalAlpha = 0.7;
  shades.forEach((spots, shade) => {
    pen.fillStyle = DUST[shade];
    for (const { x, y, scale, light } of spots) {
      const side = Math.max(1.2, scale * light * (camera.flat ? 1 : 0.5));
      pen.fillRect(x - side / 2, y - side / 2, side, side);
    }
  });
}
