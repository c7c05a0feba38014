/** What the spectator feed's world and changes do to a scene. */
import { t } from "../lib/language.js";
import {
  addEffect,
  emptyScene,
  fly,
  glide,
  makeContact,
  makeShip,
  resting,
  setBeacons,
  setEnergy,
  setHull,
  sweep,
} from "./scene.js";
import { inRadar, length, offset } from "./torus.js";

const LONGEST_FLIGHT_MS = 450;

/** @param {Wire.World} world @param {(team: string) => Look} lookOf @param {number} now */
export function sceneOf(world, lookOf, now) {
  const scene = emptyScene(world.size, world.rules);
  scene.asteroids = world.asteroids;
  setBeacons(scene, world.beacons, lookOf);
  scene.ships = world.vessels.map((vessel) => makeShip(vessel, lookOf(vessel.team), now));
  for (const mine of world.mines) addMine(scene, mine);
  for (const torpedo of world.torpedoes) addTorpedo(scene, torpedo);
  for (const resource of world.resources) scene.resources.set(resource.id, resource);
  return scene;
}

/** @param {Scene} scene @param {Wire.Mine} mine */
function addMine(scene, { id, at, armed, vessel }) {
  scene.mines.set(id, { at, armed, owner: scene.ships[vessel] });
}

/** @param {Scene} scene @param {Wire.Torpedo} torpedo */
function addTorpedo(scene, { id, at, direction, vessel }) {
  scene.torpedoes.set(id, { ...resting(at), direction, owner: scene.ships[vessel], gone: false });
}

/** Returns how long the flight takes to draw.
 * @param {Scene} scene @param {{id: number, to: Wire.Cell, gone: boolean}} flight @param {number} now */
function flyTorpedo(scene, { id, to, gone }, now) {
  const torpedo = scene.torpedoes.get(id);
  if (!torpedo) return 0;
  // By turns a whole flight comes at once, and may be longer than the shortest way round.
  const way = offset(torpedo.at, to, scene.size).map((part, axis) =>
    part * torpedo.direction[axis] < 0 ? part - Math.sign(part) * scene.size[axis] : part,
  );
  const span = scene.regain || !length(way) ? scene.rules.tick_ms : LONGEST_FLIGHT_MS;
  glide(torpedo, to, way, now, span);
  torpedo.gone = gone;
  return gone ? span : 0;
}

/** Note what a scan showed, for the view of what one team knows.
 * @param {Scene} scene @param {Ship} ship @param {number} now */
function recordScan(scene, ship, now) {
  /** @type {Contact[]} */
  const contacts = [];
  /** @param {Wire.Kind} what @param {Wire.Cell} at */
  const look = (what, at) => inRadar(ship.at, ship.radar, at, scene.size) && contacts.push(makeContact(what, at, now));
  for (const { at, hp, team } of scene.ships) if (hp && team !== ship.team) look("vessel", at);
  for (const { at, owner } of scene.mines.values()) if (owner.team !== ship.team) look("mine", at);
  for (const { at, owner } of scene.torpedoes.values()) if (owner.team !== ship.team) look("torpedo", at);
  for (const { at } of scene.resources.values()) look("resource", at);
  ship.scan = { at: ship.at, range: ship.radar, when: now, contacts };
  if (ship.scanned?.at !== ship.at) ship.scanned = { at: ship.at, earlier: ship.scanned };
}

/** What an accepted command shows by itself. @param {Scene} scene @param {Ship} ship @param {Wire.Command} command @param {number} now */
export function showCommand(scene, ship, command, now) {
  const own = { colour: ship.look.colour, team: ship.team };
  if ("direction" in command && length(command.direction)) ship.heading = command.direction;
  if (command.type === "scan_radar")
    addEffect(scene, "ping", ship.at, now, { ...own, radius: Math.min(ship.radar, 7) });
  if (command.type === "broadcast") {
    addEffect(scene, "text", ship.at, now, {
      ...own,
      text: t("map.quote", { message: command.message.slice(0, 40) }),
      span: 3000,
    });
  }
}

/** @param {Scene} scene @param {Ship} ship @param {Extract<Wire.Change, {vessel: number}>} change @param {number} now @param {number} impact */
function changeShip(scene, ship, change, now, impact) {
  switch (change.type) {
    case "commanded":
      setEnergy(ship, change.energy, now);
      if (change.fault) break;
      showCommand(scene, ship, change.command, now);
      if (change.command.type === "scan_radar") recordScan(scene, ship, now);
      break;
    case "moved":
      fly(ship, change.to, change.way, now);
      break;
    case "supplied":
      setEnergy(ship, change.energy, now);
      setHull(scene, ship, change.hp, now);
      break;
    case "beam": {
      const shot = { way: change.way, colour: ship.look.colour, team: ship.team };
      addEffect(scene, change.weapon === "iem" ? "pulse" : "beam", change.at, now, shot);
      break;
    }
    case "damaged":
      setHull(scene, ship, change.hp, impact);
      break;
    case "destroyed":
      setHull(scene, ship, 0, impact);
      Object.assign(ship, { fate: change, frozen: false });
      break;
    default:
      ship.frozen = change.type === "frozen";
  }
}

/** @param {Scene} scene @param {Wire.Change[]} changes @param {number} now */
export function applyChanges(scene, changes, now) {
  sweep(scene, now);
  // What a torpedo does is shown when it is seen to arrive.
  let impact = now;
  for (const change of changes) {
    if ("vessel" in change) changeShip(scene, scene.ships[change.vessel], change, now, impact);
    else if (change.type === "torpedoLaunched") addTorpedo(scene, change.torpedo);
    else if (change.type === "torpedoFlew") impact = now + flyTorpedo(scene, change, now);
    else if (change.type === "exploded") addEffect(scene, "blast", change.at, impact, { radius: change.radius });
    else if (change.type === "resourceAdded") scene.resources.set(change.resource.id, change.resource);
    else if (change.type === "resourceGone") scene.resources.delete(change.id);
    else if (change.type === "mineLaid") addMine(scene, change.mine);
    else if (change.type === "mineGone") scene.mines.delete(change.id);
    else if (change.type === "mineArmed") {
      const mine = scene.mines.get(change.id);
      if (mine) mine.armed = true;
    }
  }
}
