/** Pictures drawn once and stamped many times. */

export const TAU = Math.PI * 2;

/** The same numbers in [0, 1) for the same seed, so that nothing flickers. @param {number} seed */
export function noise(seed) {
  const value = Math.sin(seed * 127.1 + 311.7) * 43758.5453;
  return value - Math.floor(value);
}

/** @param {HTMLCanvasElement} canvas */
export const penOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @type {Map<string, HTMLCanvasElement>} */
const made = new Map();
const PIXELS = 128;

/** @param {string} key @param {(pen: CanvasRenderingContext2D) => void} paint draws between -16 and 16 */
function sprite(key, paint) {
  let canvas = made.get(key);
  if (!canvas) {
    canvas = Object.assign(document.createElement("canvas"), { width: PIXELS, height: PIXELS });
    const pen = penOf(canvas);
    pen.setTransform(PIXELS / 32, 0, 0, PIXELS / 32, PIXELS / 2, PIXELS / 2);
    pen.lineJoin = "round";
    paint(pen);
    made.set(key, canvas);
  }
  return canvas;
}

/** @param {CanvasGradient} gradient @param {string[]} colours evenly spaced */
function graded(gradient, ...colours) {
  for (const [index, colour] of colours.entries()) gradient.addColorStop(index / (colours.length - 1), colour);
  return gradient;
}

/** @param {CanvasRenderingContext2D} pen @param {string[]} colours from the middle out */
function halo(pen, ...colours) {
  pen.fillStyle = graded(pen.createRadialGradient(0, 0, 0, 0, 0, 16), ...colours);
  pen.fillRect(-16, -16, 32, 32);
}

/** @param {number} corners @param {(corner: number) => number} radius */
function polygon(corners, radius) {
  const path = new Path2D();
  for (let i = 0; i < corners; i++)
    path.lineTo(radius(i) * Math.cos((i / corners) * TAU), radius(i) * Math.sin((i / corners) * TAU));
  path.closePath();
  return path;
}

/** @param {CanvasRenderingContext2D} pen @param {Path2D} path @param {string | CanvasGradient} fill @param {string} edge */
function solid(pen, path, fill, edge, width = 0.7) {
  Object.assign(pen, { fillStyle: fill, strokeStyle: edge, lineWidth: width });
  pen.fill(path);
  pen.stroke(path);
}

/** @param {string} colour */
export const glow = (colour) =>
  sprite(`glow${colour}`, (pen) => halo(pen, "#ffffff", `${colour}c0`, `${colour}48`, `${colour}14`, `${colour}00`));

/** @param {Look} look */
export const hull = ({ colour, hull: outline }) =>
  sprite(colour + outline, (pen) => {
    const path = new Path2D(outline);
    halo(pen, `${colour}70`, `${colour}28`, `${colour}00`);
    solid(pen, path, colour, "#ffffffd0", 0.5);
    pen.clip(path);
    pen.fillStyle = graded(pen.createLinearGradient(-9, 0, 9, 0), "#04061490", "#04061400", "#ffffff50");
    pen.fillRect(-16, -16, 32, 32);
    pen.fillStyle = "#04061448";
    pen.fillRect(-16, 0, 32, 16);
    solid(pen, new Path2D("M3 0-1 1.4-3 0-1-1.4Z"), "#0a1024", "#ffffffa0", 0.4);
  });

/** @param {number} seed */
export const rock = (seed) =>
  sprite(`rock${seed % 8}`, (pen) => {
    const random = (/** @type {number} */ i) => noise((seed % 8) * 31 + i);
    const path = polygon(10, (corner) => 10.5 + random(corner) * 4.5);
    solid(pen, path, graded(pen.createLinearGradient(-11, -11, 10, 10), "#a3a7bd", "#595d78", "#23253a"), "#b9bfdc70");
    pen.clip(path);
    for (let i = 10; i < 22; i += 3) {
      pen.translate(random(i) * 14 - 7, random(i + 1) * 14 - 7);
      solid(
        pen,
        polygon(9, () => 1.5 + random(i + 2) * 2),
        "#14152850",
        "#c9cde630",
      );
    }
  });

/** Armed mines are solid and spiked, and unarmed ones hollow. @param {string} colour @param {boolean} armed */
export const mine = (colour, armed) =>
  sprite(`mine${colour}${armed}`, (pen) => {
    if (armed) halo(pen, `${colour}90`, `${colour}30`, `${colour}00`);
    if (armed)
      solid(
        pen,
        polygon(16, (corner) => (corner % 2 ? 5.5 : 11)),
        colour,
        "#ffffffc0",
      );
    else
      solid(
        pen,
        polygon(8, () => 7.5),
        "#0a102480",
        colour,
        1.5,
      );
    solid(
      pen,
      polygon(12, () => 2.4),
      armed ? "#0a1024" : colour,
      "#0a1024",
    );
  });

/** @param {boolean} wreck */
export const crystal = (wreck) =>
  sprite(`crystal${wreck}`, (pen) => {
    const colour = wreck ? "#9db3a8" : "#8dff9c";
    halo(pen, `${colour}${wreck ? "40" : "90"}`, `${colour}20`, `${colour}00`);
    const outline = wreck ? "M-7-2-2-7-1-1ZM2-5 7-1 2 1ZM-5 2 3 3-1 8Z" : "M0-9 6-3 4 5 0 9-4 5-6-3Z";
    solid(pen, new Path2D(outline), `${colour}90`, colour);
    if (!wreck) solid(pen, new Path2D("M0-9 2-2 0 9-2-2Z"), "#f0fff2", colour, 0.4);
  });

export const ice = () =>
  sprite("ice", (pen) =>
    solid(
      pen,
      polygon(6, () => 14),
      "#bfeaff55",
      "#e4f7ff",
      1,
    ),
  );
