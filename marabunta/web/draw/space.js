/** The universe itself: its grid or box, and its asteroids. */
import { placeOf } from "../scene/scene.js";
import { wrap } from "../scene/torus.js";
import { rock } from "./sprites.js";

/** @typedef {import("./brush.js").Brush} Brush */

const LINES = "#8fb0ff";
const DUST = "#b4bad8";
/** Beyond this many, a flat map's asteroids are specks, which are far cheaper than pictures. */
const MOST_ROCKS = 1000;
const MOST_DUST = 250;
/** In cells. */
const NEAR = 4;
/** Round more vessels than this, the rocks would be a crowd of their own. */
const MOST_WATCHED = 24;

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
  pen.globalAlpha = camera.flat ? 0.3 : 0.1;
  pen.fillStyle = camera.flat ? "#040716" : "#3552a8";
  pen.beginPath();
  for (const { x, y } of floor.map(corner)) pen.lineTo(x, y);
  pen.fill();
  brush.stroke(LINES, 1, camera.flat ? 0.085 : 0.11, () => grid(brush, camera.flat ? [0, 1] : [0, 2], half[1]));
  for (let bits = 0; bits < (camera.flat ? 4 : 8); bits++) {
    for (const bit of camera.flat ? [1, 2] : [1, 2, 4]) {
      if (bits & bit) continue;
      const [from, to] = [corner(bits), corner(bits | bit)];
      brush.stroke(LINES, 1.5, (from.light + to.light) * (camera.flat ? 0.16 : 0.12), () => brush.segment(from, to));
    }
  }
}

/** A line from a vessel down to the floor, which tells its depth. @param {Brush} brush @param {Wire.Cell} at @param {string} colour */
export function drawPlumbLine(brush, at, colour) {
  const { camera, pen } = brush;
  const top = camera.local(at);
  const foot = camera.placeLocal(top.with(1, camera.extent[1] / 2));
  const radius = 5 * brush.unit;
  brush.stroke(colour, 1, 0.22 * foot.light + 0.05, () => {
    brush.segment(camera.placeLocal(top), foot);
    pen.moveTo(foot.x + radius, foot.y);
    pen.ellipse(foot.x, foot.y, radius, radius * Math.abs(Math.sin(camera.pitch)), 0, 0, Math.PI * 2);
  });
}

/**
 * How much a cell's scenery matters, from 0 to 1. With more than two axes, all that lies along a line of sight piles up
 * and would hide the battle: only what a vessel could soon run into is shown in full.
 * @param {Brush} brush @param {Scene} scene @returns {(at: Wire.Cell) => number}
 */
export function nearnessIn({ camera, now }, { size, ships }) {
  if (size.length < 3) return () => 1;
  if (camera.sliced) return (at) => +(camera.presence(at) === 1);
  const living = ships.filter(({ hp }) => hp).map((ship) => placeOf(ship, now));
  if (living.length > MOST_WATCHED) return () => 0;
  return (at) => {
    let least = NEAR ** 2;
    for (const place of living) {
      let squares = 0;
      for (let axis = 0; axis < size.length && squares < least; axis++)
        squares += wrap(at[axis] - place[axis], size[axis]) ** 2;
      least = Math.min(least, squares);
    }
    return (1 - least / NEAR ** 2) ** 2;
  };
}

/** @param {Brush} brush @param {Scene} scene @param {(spot: Spot) => boolean} visible */
export function drawAsteroids(brush, scene, visible) {
  const { camera, pen } = brush;
  const { asteroids, size } = scene;
  const nearness = nearnessIn(brush, scene);
  const plane = size.length < 3;
  const specks = plane && asteroids.length > MOST_ROCKS && camera.scale <= 8;
  // Of the far ones in depth, an even sample is enough to show the camera's motion.
  const stride = plane ? 1 : Math.ceil(asteroids.length / MOST_DUST);
  pen.fillStyle = DUST;
  asteroids.forEach((at, index) => {
    const near = specks ? 0 : nearness(at);
    if (!near && index % stride) return;
    const spot = camera.project(at);
    if (!visible(spot)) return;
    if (near) {
      const radius = Math.max(2, spot.scale * (camera.flat ? 0.78 : 0.3));
      brush.stamp(rock(Math.abs(at[0] * 3 + at[1] * 5)), spot, radius, spot.light * near);
    } else {
      const side = plane ? Math.max(1.2, spot.scale) : 2.2 * brush.unit;
      pen.globalAlpha = plane ? 0.7 : 0.3 * spot.light;
      pen.fillRect(spot.x - side / 2, spot.y - side / 2, side, side);
    }
  });
}
