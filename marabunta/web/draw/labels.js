/** Vessels' bars and names, and the words that float over them. No lettering covers another. */
import { energyOf, placeOf } from "../scene/scene.js";
import { burst, showing } from "./effects.js";
import { afloat, crowded } from "./things.js";

/** @typedef {import("./brush.js").Brush} Brush */
/** @typedef {{x: number, y: number, half: number, height: number}} Box `y` is its baseline */

const ENERGY = "#e8edff";
/** How many names or numbers a floating word will climb over before it is left out. */
const MOST_CLIMBS = 4;

/** @param {string} text @param {number} x @param {number} y @param {number} letter its size @returns {Box} */
const boxOf = (text, x, y, letter) => ({ x, y, half: text.length * letter * 0.3, height: letter });

/** @param {Box} box @param {Box[]} taken */
const covered = (box, taken) =>
  taken.find(
    ({ x, y, half, height }) => Math.abs(x - box.x) < half + box.half && y - height < box.y && box.y - box.height < y,
  );

/** @param {Brush} brush @param {Spot} spot */
const nameLine = (brush, spot) => spot.y - brush.bodySize(spot) * 1.25;

/** @param {Brush} brush @param {Scene} scene @param {Ship} ship @param {Spot} spot */
function drawBars(brush, scene, ship, spot) {
  const { pen, now, unit } = brush;
  const size = brush.bodySize(spot);
  const [left, top, width] = [spot.x - size, spot.y + size * 1.15, size * 2];
  pen.fillStyle = "#2a3152";
  pen.fillRect(left, top, width, 3 * unit);
  pen.fillStyle = ship.look.colour;
  pen.fillRect(left, top, (width * ship.hp) / ship.maxHp, 3 * unit);
  pen.fillStyle = ENERGY;
  pen.fillRect(left, top + 4 * unit, (width * energyOf(scene, ship, now)) / scene.rules.max_energy, 1.2 * unit);
}

/** Damage and broadcasts rise from above the names. @param {Brush} brush @param {Effect[]} effects @param {Box[]} taken */
function drawFloating(brush, effects, taken) {
  const letter = brush.font(16);
  for (const { effect, age } of showing(effects, brush.now)) {
    if (!effect.text) continue;
    const spot = brush.camera.project(effect.at);
    const box = boxOf(effect.text, spot.x, nameLine(brush, spot) - letter - 26 * burst(age) * brush.unit, letter);
    let under = covered(box, taken);
    for (let climbs = 0; under && climbs < MOST_CLIMBS; climbs++) {
      box.y = under.y - under.height;
      under = covered(box, taken);
    }
    if (under) continue;
    taken.push(box);
    brush.text(effect.text, box.x, box.y, "#ffffff", Math.min(1, 2.5 * (1 - age)));
  }
}

/** A name is left out where it would cover another. @param {Brush} brush @param {Scene} scene */
export function drawLabels(brush, scene) {
  const { camera, pen, now } = brush;
  /** @type {Box[]} */
  const taken = [];
  const letter = brush.font(crowded(scene) ? 9 : 12);
  for (const ship of scene.ships) {
    if (!afloat(ship, now)) continue;
    const spot = camera.project(placeOf(ship, now));
    pen.globalAlpha = 0.6 + 0.4 * spot.light;
    drawBars(brush, scene, ship, spot);
    const text = ship.label.length > 18 ? `${ship.label.slice(0, 14)}…${ship.label.slice(-2)}` : ship.label;
    const box = boxOf(text, spot.x, nameLine(brush, spot), letter);
    if (covered(box, taken)) continue;
    taken.push(box);
    brush.text(text, box.x, box.y, ship.look.colour, pen.globalAlpha);
  }
  drawFloating(brush, scene.effects, taken);
}
