/** Vessels, torpedoes, mines, resources and radar contacts. */
import { t } from "../lib/language.js";
import { GLIDE_MS, placeOf, WAKE_MS } from "../scene/scene.js";
import { along, clamp, length } from "../scene/torus.js";
import { drawPlumbLine, nearnessIn } from "./space.js";
import { crystal, glow, hull, ice, mine } from "./sprites.js";

/** @typedef {import("./brush.js").Brush} Brush */

export const UNKNOWN = "#ff5d7a";
const FAR_RESOURCE = 0.12;
const HIT_MS = 350;
const CONTACT_FADE_MS = { vessel: 12_000, torpedo: 1200, mine: Infinity, resource: Infinity, asteroid: Infinity };

/** Whether there are too many vessels for trails, engines and fine lettering. @param {Scene} scene */
export const crowded = (scene) => scene.ships.length > 40;

/** A destroyed vessel stays until the shot that destroyed it is seen to land. @param {Ship} ship @param {number} now */
export const afloat = (ship, now) => ship.hp > 0 || now < ship.hitAt;

/** @param {Brush} brush @param {Scene} scene */
export function drawScenery(brush, scene) {
  const { camera, now } = brush;
  const nearness = nearnessIn(brush, scene);
  for (const { at, wreck, id } of scene.resources.values()) {
    const spot = camera.project(at);
    const size = brush.bodySize(spot) * (camera.flat || wreck ? 1.1 : 0.55) * (1 + 0.07 * Math.sin(now / 400 + id));
    brush.stamp(crystal(wreck), spot, size, spot.light * (wreck ? 1 : Math.max(nearness(at), FAR_RESOURCE)));
  }
  for (const { at, armed, owner } of scene.mines.values()) {
    const spot = camera.project(at);
    const pulse = armed ? 0.85 + 0.15 * Math.sin(now / 150) : 0.8;
    brush.stamp(mine(owner.look.colour, armed), spot, brush.bodySize(spot) * 0.9, spot.light * pulse);
  }
}

/** Trails and torpedoes, which are light and so add up. @param {Brush} brush @param {Scene} scene */
export function drawStreaks(brush, scene) {
  const { camera, now, unit } = brush;
  // A crowd's trails would bury it.
  const kept = crowded(scene) ? -1 : 0;
  for (const { wakes, look } of scene.ships) {
    for (const { from, way, start } of wakes.slice(kept)) {
      const fresh = 1 - (now - start) / WAKE_MS;
      const flown = 1 - clamp(1 - (now - start) / GLIDE_MS, 0, 1) ** 2;
      if (fresh > 0)
        brush.streak(
          from,
          way.map((part) => part * flown),
          8 * unit * fresh,
          look.colour,
          0.42 * fresh ** 2,
        );
    }
  }
  for (const torpedo of scene.torpedoes.values()) {
    if (torpedo.gone && now >= torpedo.movedAt + torpedo.span) continue;
    const at = placeOf(torpedo, now);
    const spot = camera.project(at);
    const size = brush.bodySize(spot);
    const tail = torpedo.direction.map((part) => (part / length(torpedo.direction)) * ((size * 3.2) / spot.scale));
    const { colour } = torpedo.owner.look;
    brush.streak(along(at, tail, -1), tail, size * 0.34, colour, 0.85 * spot.light);
    brush.stamp(glow(colour), spot, size * 1.1, spot.light);
  }
}

/** @param {Brush} brush @param {Scene} scene */
export function drawShips(brush, scene) {
  const { camera, now } = brush;
  const placed = scene.ships
    .filter((ship) => afloat(ship, now))
    .map((ship) => ({ ship, at: placeOf(ship, now) }))
    .map(({ ship, at }) => ({ ship, at, spot: camera.project(at) }))
    .sort((a, b) => a.spot.scale - b.spot.scale);
  for (const { ship, at, spot } of placed) {
    const size = brush.bodySize(spot);
    const angle = camera.angle(at, ship.heading);
    const light = 0.65 + 0.35 * spot.light;
    if (!camera.flat) drawPlumbLine(brush, at, ship.look.colour);
    if (!ship.frozen && !crowded(scene)) {
      const thrust = 0.55 + 0.07 * Math.sin(now / 60 + spot.x) + clamp(1 - (now - ship.movedAt) / 500, 0, 1) * 0.7;
      const engine = { x: spot.x - Math.cos(angle) * size * 0.85, y: spot.y - Math.sin(angle) * size * 0.85 };
      brush.stamp(glow(ship.look.colour), engine, size * thrust, light);
    }
    brush.stamp(hull(ship.look), spot, size * 1.6, light, angle);
    if (ship.frozen) brush.stamp(ice(), spot, size * 1.45, light, now / 2500);
    const hit = (now - ship.hitAt) / HIT_MS;
    if (hit >= 0 && hit < 1) brush.stamp(glow("#ffffff"), spot, size * 2.4, 1 - hit);
  }
}

/** A player's allies, and what a radar reported, fading as it grows stale. @param {Brush} brush @param {Scene} scene */
export function drawContacts(brush, scene) {
  const { camera, now, unit } = brush;
  brush.font(11);
  for (const ally of scene.allies) {
    const spot = camera.project(placeOf(ally, now));
    const size = brush.bodySize(spot);
    brush.stamp(hull(ally.look), spot, size * 1.4, 0.75, camera.angle(ally.at, ally.way));
    brush.text(ally.name, spot.x, spot.y - size * 1.2, ally.look.colour, 0.75);
  }
  for (const contact of scene.contacts) {
    const spot = camera.project(placeOf(contact, now));
    const size = brush.bodySize(spot);
    const age = Math.max(0, now - contact.seenAt);
    const fresh = clamp(1 - age / CONTACT_FADE_MS[contact.what], 0, 1);
    const colour = contact.look?.colour ?? UNKNOWN;
    if (contact.what === "resource") brush.stamp(crystal(false), spot, size * 1.1, camera.presence(contact.at));
    else if (contact.what === "mine") brush.stamp(mine(colour, true), spot, size * 0.9);
    else if (contact.what === "torpedo") brush.stamp(glow(colour), spot, size, fresh);
    else {
      const alpha = 0.4 + 0.6 * fresh;
      brush.stamp(glow(colour), spot, size * 1.1, alpha);
      brush.stroke(colour, 2 * unit, alpha, () => brush.diamond(spot, size * 0.85));
      const caption = [contact.name, age >= 2000 && t("map.age", { seconds: Math.floor(age / 1000) })]
        .filter(Boolean)
        .join(" · ");
      brush.text(caption, spot.x, spot.y - size * 1.2, colour, alpha);
    }
  }
}
