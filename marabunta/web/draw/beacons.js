/** The beacons, each in its holder's colour. */
import { placeOf } from "../scene/scene.js";
import { distance, offset } from "../scene/torus.js";
import { drawPlumbLine } from "./space.js";
import { TAU } from "./sprites.js";

/** @typedef {import("./brush.js").Brush} Brush */

const FREE = "#aab6e0";
const CONTESTED = "#ffffff";
const PULSE_MS = 1400;

/** @param {Beacon} beacon */
export const beaconColour = ({ look, contested }) => look?.colour ?? (contested ? CONTESTED : FREE);

/** @param {Brush} brush @param {Scene} scene */
export function drawBeacons(brush, { beacons, ships, size }) {
  const { camera, pen, now, unit } = brush;
  for (const beacon of beacons) {
    const { at, radius, look, contested, name } = beacon;
    const spot = camera.project(at);
    const colour = beaconColour(beacon);
    const whole = (radius + 0.5) * spot.scale;
    // A sliced view fills only the part of the ball that its plane cuts.
    const cut = Math.sqrt(Math.max(0, whole ** 2 - (camera.offPlane(at) * spot.scale) ** 2));
    Object.assign(pen, { fillStyle: colour, globalAlpha: look ? 0.2 : 0.07 });
    pen.beginPath();
    brush.circle(spot, cut);
    pen.fill();
    const dashes = contested ? [9 * unit, 7 * unit] : undefined;
    brush.stroke(
      colour,
      (look || contested ? 2.5 : 1.5) * unit,
      cut ? 0.85 : 0.22,
      () => brush.circle(spot, whole),
      dashes,
    );
    const pulse = (now / PULSE_MS) % 1;
    if (look && cut) brush.stroke(colour, 2 * unit, 0.5 * (1 - pulse), () => brush.circle(spot, whole * pulse));
    if (!camera.flat) {
      drawPlumbLine(brush, at, colour);
      const depth = whole * Math.abs(Math.sin(camera.pitch));
      brush.stroke(colour, unit, 0.4, () => pen.ellipse(spot.x, spot.y, whole, depth, 0, 0, TAU));
    }
    // A picture can't say whether a vessel is in the ball or before it, so those inside are tied to its centre.
    for (const ship of size.length > 2 ? ships : []) {
      if (!ship.hp || distance(at, ship.at, size) > radius) continue;
      brush.stroke(ship.look.colour, 2 * unit, 0.8, () => brush.path(at, offset(at, placeOf(ship, now), size)));
    }
    brush.text(name, spot.x, spot.y + brush.font(20) * 0.35, colour, 0.8);
  }
}
