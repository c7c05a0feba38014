/** Beams, blasts and the other things that last a moment. Each is a function of its age alone, so a replay can scrub them. */
import { along } from "../scene/torus.js";
import { glow, noise, TAU } from "./sprites.js";

/** @typedef {import("./brush.js").Brush} Brush */
/** @typedef {(brush: Brush, effect: Effect, spot: Spot, age: number) => void} Painter `age` runs from 0 to 1 */

const ICE = "#a8e6ff";

/** Fast at first, then slowing. @param {number} age */
export const burst = (age) => 1 - (1 - age) ** 3;

/** @param {Brush} brush @param {Effect} effect @param {Spot} spot @param {number} age @param {number} count @param {number} reach */
function sparks(brush, effect, spot, age, count, reach) {
  brush.stroke(effect.colour, 2 * brush.unit * (1 - age) + 0.5, 1 - age, () => {
    for (let spark = 0; spark < count; spark++) {
      const seed = effect.at[0] * 7 + effect.at[1] * 13 + spark;
      const far = reach * burst(age) * (0.35 + 0.65 * noise(seed + 0.5));
      const [x, y] = [Math.cos(noise(seed) * TAU) * far, Math.sin(noise(seed) * TAU) * far];
      const near = 0.7 + 0.28 * age;
      brush.segment({ x: spot.x + x * near, y: spot.y + y * near }, { x: spot.x + x, y: spot.y + y });
    }
  });
}

/** @type {Record<Exclude<Effect["kind"], "text">, Painter>} */
const PAINTERS = {
  beam(brush, { at, way = at, colour }, spot, age) {
    const power = (1 - age) * brush.unit;
    const beam = () => brush.path(at, way);
    brush.stroke(colour, 18 * power, 0.16, beam);
    brush.stroke(colour, 7 * power, 0.7, beam);
    brush.stroke("#ffffff", 2.2 * power, 1, beam);
    brush.stamp(glow(colour), spot, 24 * power);
    brush.stamp(glow(colour), brush.camera.project(along(at, way)), 44 * power);
  },

  pulse(brush, { at, way = at, colour }, _spot, age) {
    const { unit, pen } = brush;
    brush.stroke(colour, 16 * unit, 0.14 * (1 - age), () => brush.path(at, way));
    const crackle = Math.floor(age * 14);
    brush.stroke(ICE, 1.6 * unit, 1 - age, () => {
      brush.camera.pieces(at, way, (from, to) => {
        const [x, y] = [to.x - from.x, to.y - from.y];
        const span = Math.hypot(x, y) || 1;
        const kinks = Math.min(60, Math.ceil(span / 14));
        pen.moveTo(from.x, from.y);
        for (let kink = 1; kink <= kinks; kink++) {
          const aside = ((noise(kink + crackle * 61) - 0.5) * 16 * unit) / span;
          pen.lineTo(from.x + (x * kink) / kinks - y * aside, from.y + (y * kink) / kinks + x * aside);
        }
      });
    });
  },

  blast(brush, effect, spot, age) {
    const reach = Math.max((effect.radius ?? 0) * spot.scale, brush.bodySize(spot) * 2.2);
    brush.stamp(glow(effect.colour), spot, reach * (0.7 + burst(age)), (1 - age) ** 2);
    if (effect.radius)
      brush.stroke("#ffe2b8", 5 * brush.unit * (1 - age), 1 - age, () => brush.circle(spot, reach * burst(age)));
    sparks(brush, effect, spot, age, 12, reach * 1.2);
  },

  debris(brush, effect, spot, age) {
    const reach = brush.bodySize(spot) * 7;
    brush.stamp(glow(effect.colour), spot, reach * (0.5 + burst(age) * 0.7), (1 - age) ** 3);
    brush.stroke(effect.colour, 4 * brush.unit * (1 - age), (1 - age) ** 2, () =>
      brush.circle(spot, reach * burst(age)),
    );
    sparks(brush, effect, spot, age, 36, reach * 1.1);
  },

  ping(brush, { colour, radius = 1 }, spot, age) {
    brush.stroke(colour, 1.5 * brush.unit, 0.35 * (1 - age) ** 2, () =>
      brush.diamond(spot, radius * spot.scale * burst(age)),
    );
  },
};

/** The effects that show now, each with its age. @param {Effect[]} effects @param {number} now */
export const showing = (effects, now) =>
  effects
    .map((effect) => ({ effect, age: (now - effect.start) / effect.span }))
    .filter(({ age }) => age >= 0 && age < 1);

/** All but the words, which go with the labels. @param {Brush} brush @param {Effect[]} effects */
export function drawEffects(brush, effects) {
  for (const { effect, age } of showing(effects, brush.now))
    if (effect.kind !== "text") PAINTERS[effect.kind](brush, effect, brush.camera.project(effect.at), age);
}
