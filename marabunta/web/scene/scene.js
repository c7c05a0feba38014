/** Making a scene, and the things that happen in one whoever reports them. */
import { phrase } from "../lib/language.js";
import { beaconName, vesselLabel } from "../lib/words.js";
import { along, clamp, inRadar, length } from "./torus.js";

export const GLIDE_MS = 260;
export const WAKE_MS = 2600;
const WAKES = 5;
const MAX_EFFECTS = 240;
const SPANS = { beam: 650, pulse: 800, blast: 900, debris: 1900, ping: 900, text: 1200 };

/** @param {Wire.Cell} size @param {Wire.Rules} rules @returns {Scene} */
export function emptyScene(size, rules) {
  const things = { mines: new Map(), torpedoes: new Map(), resources: new Map() };
  return {
    size,
    rules,
    regain: 0,
    asteroids: [],
    ships: [],
    allies: [],
    beacons: [],
    contacts: [],
    effects: [],
    ...things,
  };
}

/** A copy that later changes leave alone. What is never changed in place is shared. @param {Scene} scene @returns {Scene} */
export function copyScene(scene) {
  /** @template T @param {Map<number, T>} things */
  const copy = (things) => new Map([...things].map(([id, thing]) => [id, { ...thing }]));
  return {
    ...scene,
    ships: scene.ships.map((ship) => ({ ...ship })),
    mines: copy(scene.mines),
    torpedoes: copy(scene.torpedoes),
    resources: new Map(scene.resources),
    effects: [...scene.effects],
  };
}

/** @param {Wire.Cell} at @returns {Mover} */
export const resting = (at) => ({ at, way: at, movedAt: -Infinity, span: 1 });

/** @param {Wire.Vessel} vessel @param {Look} look @param {number} now @returns {Ship} */
export function makeShip(vessel, look, now) {
  const past = { hitAt: -Infinity, wakes: [], scan: null, scanned: null, fate: null };
  return { ...vessel, ...resting(vessel.at), ...past, look, label: vesselLabel(vessel.name), energyAt: now };
}

/** @param {Wire.Kind} what @param {Wire.Cell} at @param {number} now @returns {Contact} */
export const makeContact = (what, at, now) => ({ ...resting(at), what, seenAt: now });

/** The share of its way that a mover has still to go. Vessels brake, and torpedoes don't.
 * @param {Mover} mover @param {number} now */
function remaining(mover, now) {
  const left = clamp(1 - (now - mover.movedAt) / mover.span, 0, 1);
  return "direction" in mover ? left : left * left;
}

/** Where a mover is drawn. @param {Mover} mover @param {number} now */
export function placeOf(mover, now) {
  const left = remaining(mover, now);
  return left ? along(mover.at, mover.way, -left) : mover.at;
}

/** Send a mover on from where it is drawn, so that it never jumps.
 * @param {Mover} mover @param {Wire.Cell} to @param {Wire.Cell} way @param {number} now */
export function glide(mover, to, way, now, span = GLIDE_MS) {
  mover.way = along(way, mover.way, remaining(mover, now));
  mover.at = to;
  mover.movedAt = now;
  mover.span = span;
}

/** @param {Ship} ship @param {Wire.Cell} to @param {Wire.Cell} way @param {number} now */
export function fly(ship, to, way, now) {
  if (!length(way)) return;
  ship.wakes = [...ship.wakes.slice(1 - WAKES), { from: ship.at, way, start: now }];
  glide(ship, to, way, now);
}

/** @param {Scene} scene @param {Ship} ship @param {number} now */
export const energyOf = (scene, ship, now) =>
  Math.min(scene.rules.max_energy, ship.energy + (ship.hp ? Math.max(0, now - ship.energyAt) * scene.regain : 0));

/** @param {Ship} ship @param {number} energy @param {number} now */
export function setEnergy(ship, energy, now) {
  ship.energy = energy;
  ship.energyAt = now;
}

/** Start or stop the regain of energy, as the match's state demands.
 * @param {Scene} scene @param {Wire.Match} match @param {number} now */
export function keepPace(scene, match, now) {
  for (const ship of scene.ships) setEnergy(ship, energyOf(scene, ship, now), now);
  const running = match.state === "ROUND_ONGOING" && !match.paused && !match.turn;
  scene.regain = running ? scene.rules.energy_per_tick / scene.rules.tick_ms : 0;
}

/** @param {Scene} scene @param {Effect["kind"]} kind @param {Wire.Cell} at @param {number} start @param {Partial<Effect>} more */
export function addEffect(scene, kind, at, start, more) {
  if (scene.effects.length >= MAX_EFFECTS) scene.effects.shift();
  scene.effects.push({ kind, at, start, span: SPANS[kind], colour: "#ffb45e", ...more });
}

/** Forget what has finished showing. @param {Scene} scene @param {number} now */
export function sweep(scene, now) {
  scene.effects = scene.effects.filter(({ start, span }) => now < start + span);
  for (const [id, { gone, movedAt, span }] of scene.torpedoes) {
    if (gone && now >= movedAt + span) scene.torpedoes.delete(id);
  }
}

/** Set a ship's hit points, and show the difference. @param {Scene} scene @param {Ship} ship @param {number} hp @param {number} now */
export function setHull(scene, ship, hp, now) {
  const change = Math.max(0, hp) - ship.hp;
  if (!change) return;
  if (hp <= 0) setEnergy(ship, energyOf(scene, ship, now), now);
  ship.hp += change;
  const own = { colour: ship.look.colour, team: ship.team };
  if (change < 0) ship.hitAt = now;
  if (ship.hp) addEffect(scene, "text", ship.at, now, { ...own, text: change < 0 ? `−${-change}` : `+${change}` });
  else addEffect(scene, "debris", ship.at, now, own);
}

/** @param {Scene} scene @param {Wire.Beacon[]} beacons @param {(team: string) => Look} lookOf */
export function setBeacons(scene, beacons, lookOf) {
  scene.beacons = beacons.map((beacon, index) => ({
    ...beacon,
    name: beaconName(index),
    look: beacon.holder === null ? null : lookOf(beacon.holder),
  }));
}

/** Returns the news of each beacon that a team has taken, unless it only outlasted a rival in its own.
 * @param {Scene} scene @param {Wire.ObjectiveChanged} notice @param {(team: string) => Look} lookOf */
export function passBeacons(scene, { holders, contested }, lookOf) {
  const before = scene.beacons;
  const after = before.map((beacon, index) => {
    const holder = holders[index];
    return { ...beacon, holder, contested: contested[index], lastHolder: holder ?? beacon.lastHolder };
  });
  setBeacons(scene, after, lookOf);
  return scene.beacons.flatMap(({ holder, name, look }, index) =>
    holder !== null && look && holder !== (before[index].holder ?? before[index].lastHolder)
      ? [phrase("news.beacon", { team: { label: holder, look }, beacon: name })]
      : [],
  );
}

/** A scan replaces whatever was known inside its range.
 * @param {Contact[]} contacts @param {Scan} scan @param {Wire.Cell} size */
export const afterScan = (contacts, scan, size) => [
  ...contacts.filter(({ at }) => !inRadar(scan.at, scan.range, at, size)),
  ...scan.contacts,
];
