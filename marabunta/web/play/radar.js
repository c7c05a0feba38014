/** The scene of one round as a player knows it: their vessels, what those heard, and what their own commands must have done. */
import { phrase, t } from "../lib/language.js";
import { looksOf } from "../lib/looks.js";
import { vesselLabel } from "../lib/words.js";
import { showCommand } from "../scene/changes.js";
import {
  addEffect,
  afterScan,
  emptyScene,
  fly,
  glide,
  keepPace,
  makeContact,
  makeShip,
  placeOf,
  resting,
  setBeacons,
  setEnergy,
  setHull,
  sweep,
} from "../scene/scene.js";
import { along, cellKey, distance, inRadar, length, line, offset, sameCell } from "../scene/torus.js";
import { obstaclesFor } from "./obstacles.js";
import { Tracker } from "./tracker.js";

const TURN_FLIGHT_MS = 450;
const SCANS_KEPT = 200;
const NEWSWORTHY = /** @type {const} */ (["iem_damage", "resource_depleted", "resource_fullcharge"]);

/** What only the page knows, in a form that can be stored. Ages are in milliseconds.
 * @typedef {{asteroids: Wire.Cell[], contacts: (Pick<Contact, "what" | "at" | "name" | "look"> & {age: number})[]}} Chart */

export class Radar {
  /** Asteroids, by cell. @type {Set<string>} */
  #charted = new Set();
  /** Each vessel's last ordered move, which may go the long way round. @type {Map<Ship, Wire.Cell>} */
  #courses = new Map();
  /** When each of the user's mines arms. @type {Map<number, number>} */
  #fuses = new Map();
  /** The places of the last scans. @type {{at: Wire.Cell, range: number}[]} */
  #scans = [];
  #serial = 0;
  #byTurns;
  #tracker;
  #orders;
  #log;

  /** @param {Wire.StateChanged} snapshot @param {import("./orders.js").Orders} orders @param {import("./log.js").Log} log */
  constructor({ match, you }, orders, log) {
    const { rules } = you;
    this.#orders = orders;
    this.#log = log;
    this.#byTurns = you.zone !== null;
    this.lookOf = looksOf(match.teams);
    /** @param {string} player */
    const teamOf = (player) => match.players.find(({ name }) => name.replace(":", "/") === player)?.team ?? "";
    const team = teamOf(you.name);
    this.scene = emptyScene(match.size, rules);
    this.scene.ships = you.vessels.map((vessel) => {
      const known = {
        ...vessel,
        radar: rules.radar_range[vessel.stats[3]],
        at: vessel.position,
        player: you.name,
        team,
      };
      return { ...makeShip(known, this.lookOf(team), 0), label: `#${vessel.number}` };
    });
    this.#tracker = new Tracker(this.scene, (vessel) => this.lookOf(teamOf(vessel.replace(/:\d+$/, ""))));
  }

  /** @param {number} now @returns {Chart} */
  chart(now) {
    const { asteroids, contacts } = this.scene;
    return {
      asteroids,
      contacts: contacts.map(({ what, at, name, look, seenAt }) => ({ what, at, name, look, age: now - seenAt })),
    };
  }

  /** @param {Chart} chart @param {number} now */
  restore({ asteroids, contacts }, now) {
    const { scene } = this;
    scene.asteroids = asteroids;
    scene.contacts = contacts.map(({ age, ...known }) => ({
      ...makeContact(known.what, known.at, now - age),
      ...known,
    }));
    this.#charted = new Set(asteroids.map((at) => cellKey(at, scene.size)));
  }

  /** Whether one scan has covered the whole of a move, or a new one would show no more. @param {Ship} ship @param {Wire.Cell} way */
  hasScanned(ship, way) {
    const { size } = this.scene;
    return this.#scans.some(
      ({ at, range }) =>
        (range >= ship.radar && sameCell(at, ship.at, size)) ||
        [ship.at, along(ship.at, way)].every((cell) => inRadar(at, range, cell, size)),
    );
  }

  /** @param {Ship} ship */
  isOnOwnMine({ at, hp }) {
    return hp > 0 && [...this.scene.mines.values()].some((mine) => sameCell(mine.at, at, this.scene.size));
  }

  /** @param {Wire.StateChanged} snapshot @param {number} now */
  restate({ match, you }, now) {
    const { scene } = this;
    keepPace(scene, match, now);
    setBeacons(scene, you.beacons, this.lookOf);
    this.placeAllies(you.allies, now);
    this.#placeMines(you.mines);
    if (match.turn && match.turn.player !== you.name) for (const mine of scene.mines.values()) mine.armed = true;
    you.vessels.forEach((vessel, index) => {
      this.#update(scene.ships[index], vessel, now);
      setEnergy(scene.ships[index], vessel.energy, now);
    });
  }

  /** @param {Wire.Ally[]} allies @param {number} now */
  placeAllies(allies, now) {
    const { scene } = this;
    scene.allies = allies.map(({ name: vessel, position }) => {
      const name = vesselLabel(vessel);
      const ally = scene.allies.find((each) => each.name === name) ?? {
        ...resting(position),
        name,
        look: scene.ships[0].look,
      };
      if (!sameCell(ally.at, position, scene.size)) glide(ally, position, offset(ally.at, position, scene.size), now);
      return ally;
    });
    scene.contacts = scene.contacts.filter(({ what, at }) => what !== "vessel" || !this.#isFriendAt(at));
  }

  /** @param {Wire.Cell} cell */
  #isFriendAt(cell) {
    const { ships, allies, size } = this.scene;
    return [...ships.filter(({ hp }) => hp), ...allies].some(({ at }) => sameCell(at, cell, size));
  }

  /** Take the server's list. A mine that has not armed may be one that it has not heard of yet. @param {Wire.Cell[]} cells */
  #placeMines(cells) {
    const { mines, size, ships } = this.scene;
    const unknown = new Map(cells.map((at) => [cellKey(at, size), at]));
    for (const [id, { at, armed }] of mines) if (!unknown.delete(cellKey(at, size)) && armed) mines.delete(id);
    for (const at of unknown.values()) mines.set(++this.#serial, { at, armed: true, owner: ships[0] });
  }

  /** Let time pass. @param {number} now */
  age(now) {
    sweep(this.scene, now);
    for (const [id, mine] of this.scene.mines) mine.armed ||= now >= (this.#fuses.get(id) ?? Infinity);
  }

  /** @param {Ship} ship @param {Wire.VesselEvents} batch @param {number} now */
  hear(ship, batch, now) {
    const { ships, allies, rules, size } = this.scene;
    const senses = { moved: !sameCell(ship.at, batch.position, size), deaf: ship.frozen || Boolean(batch.frozen) };
    this.#log.damaged(ship, batch.events, senses, rules);
    this.#update(ship, batch, now);
    /** @type {Contact[]} */
    const found = [];
    /** @param {string} vessel */
    const friendly = (vessel) =>
      ships.some(({ name }) => name === vessel) || allies.some(({ name }) => name === vesselLabel(vessel));
    for (const event of batch.events) {
      const at = "position" in event && event.position ? along(ship.at, event.position) : ship.at;
      const news = NEWSWORTHY.find((type) => type === event.type);
      if (news) this.#log.report(phrase(`event.${news}`, { vessel: ship }));
      else if (event.type === "active_scan") found.push(makeContact(event.what, at, now));
      else if (event.type === "apocalypse") friendly(event.vessel) || this.#tracker.revealed(event.vessel, at, now);
      else if (event.type === "broadcast") this.#radio(event.emitter, event.message, at, now);
      else if (event.type !== "passive_scan") continue;
      else if (!event.vessel || !event.movement) this.#explosion(at, now);
      else if (!friendly(event.vessel)) this.#tracker.moved(ship, event.vessel, event.movement, now);
    }
    if (batch.scanned) this.#scanned(ship, found, now);
  }

  /** What a command would meet first, as far as is known, and the offset at which it would stop.
   * @param {Ship} ship @param {Wire.AimedCommand} command @param {Wire.Cell[]} [bound] where friends are about to be */
  trace(ship, { type, direction }, bound = []) {
    const { path } = this.#orders.row(type);
    const cells = line(direction, path === "flight" ? undefined : this.#orders.range(ship, type));
    const obstacleAt = obstaclesFor(ship, path, this.scene, this.#charted, bound);
    const way = cells.find((each) => obstacleAt(along(ship.at, each)));
    return { way: way ?? cells.at(-1) ?? direction, obstacle: way && obstacleAt(along(ship.at, way)) };
  }

  /**
   * The server doesn't describe a player's own shots and mines, so they are drawn from the command.
   * @param {Ship} ship @param {Wire.Command} command @param {number} now
   * @returns {() => void} takes back what would last, if the command is refused after all
   */
  foresee(ship, command, now) {
    const { scene } = this;
    const { at, look, team } = ship;
    const { path } = this.#orders.row(command.type);
    const id = ++this.#serial;
    showCommand(scene, ship, command, now);
    if (command.type === "drop_mine") {
      scene.mines.set(id, { at, armed: false, owner: ship });
      if (!this.#byTurns) this.#fuses.set(id, now + scene.rules.mine_delay_seconds * 1000);
    } else if ("direction" in command) {
      const beam = () => ({ way: this.trace(ship, command).way, colour: look.colour, team });
      if (path === "flight") this.#courses.set(ship, command.direction);
      else if (path === "projectile") scene.torpedoes.set(id, this.#launch(ship, command, now));
      else addEffect(scene, path === "piercing" ? "pulse" : "beam", at, now, beam());
    }
    return () => {
      for (const things of [scene.mines, scene.torpedoes]) things.delete(id);
      if (path === "flight") this.#courses.delete(ship);
    };
  }

  /** @param {Ship} ship @param {Wire.AimedCommand} command @param {number} now */
  #launch(ship, command, now) {
    const { rules } = this.scene;
    const { direction, type } = command;
    const { way, obstacle } = this.trace(ship, command);
    const speed =
      rules.torpedo_speed === "as-fired" ? Math.min(length(direction), rules.as_fired_max_speed) : rules.torpedo_speed;
    // A contact may have gone, so the flight only ends there when an explosion says so.
    const reach =
      obstacle === "vessel" && !this.#byTurns ? (line(direction, this.#orders.range(ship, type)).at(-1) ?? way) : way;
    const torpedo = { ...resting(ship.at), direction, owner: ship, gone: true };
    glide(
      torpedo,
      along(ship.at, reach),
      reach,
      now,
      this.#byTurns ? TURN_FLIGHT_MS : (length(reach) / speed) * rules.tick_ms,
    );
    return torpedo;
  }

  /** @param {Ship} ship @param {{hp: number, position: Wire.Cell, frozen?: boolean}} state @param {number} now */
  #update(ship, { hp, position, frozen = false }, now) {
    const { size } = this.scene;
    const stayed = sameCell(ship.at, position, size);
    const course = this.#courses.get(ship);
    const asOrdered = course && sameCell(along(ship.at, course), position, size);
    fly(ship, position, asOrdered ? course : offset(ship.at, position, size), now);
    if (!stayed) this.#courses.delete(ship);
    setHull(this.scene, ship, hp, now);
    ship.frozen = frozen;
  }

  /** @param {string | undefined} emitter @param {string} message @param {Wire.Cell} at @param {number} now */
  #radio(emitter, message, at, now) {
    this.#log.report([t("log.radio", { emitter: emitter ? vesselLabel(emitter) : t("log.somebody"), message })]);
    addEffect(this.scene, "ping", at, now, { radius: 4 });
  }

  /** @param {Wire.Cell} at @param {number} now */
  #explosion(at, now) {
    const { scene } = this;
    const here = (/** @type {{at: Wire.Cell}} */ thing) => sameCell(thing.at, at, scene.size);
    if (scene.effects.some((effect) => effect.kind === "blast" && now - effect.start < 80 && here(effect))) return;
    const mined = [...scene.mines.values(), ...scene.contacts.filter(({ what }) => what === "mine")].some(here);
    addEffect(scene, "blast", at, now, { radius: mined ? scene.rules.blast_radius : 0 });
    scene.contacts = scene.contacts.filter((contact) => contact.what !== "mine" || !here(contact));
    for (const [id, mine] of scene.mines) if (here(mine)) scene.mines.delete(id);
    for (const [id, torpedo] of scene.torpedoes) {
      if (!this.#byTurns && distance(placeOf(torpedo, now), at, scene.size) < 5) scene.torpedoes.delete(id);
    }
  }

  /** @param {Ship} ship @param {Contact[]} found @param {number} now */
  #scanned(ship, found, now) {
    const { scene } = this;
    const keyOf = (/** @type {{at: Wire.Cell}} */ { at }) => cellKey(at, scene.size);
    const mines = new Set(found.filter(({ what }) => what === "mine").map(keyOf));
    for (const [id, mine] of scene.mines) {
      const missing = inRadar(ship.at, ship.radar, mine.at, scene.size) && !mines.has(keyOf(mine));
      if (missing && mine.armed) scene.mines.delete(id);
    }
    const ownMines = new Set([...scene.mines.values()].map(keyOf));
    const contacts = found.filter((contact) => {
      if (contact.what === "vessel") return !this.#isFriendAt(contact.at);
      if (contact.what === "mine") return !ownMines.has(keyOf(contact));
      if (contact.what !== "asteroid") return true;
      if (!this.#charted.has(keyOf(contact))) scene.asteroids.push(contact.at);
      this.#charted.add(keyOf(contact));
      return false;
    });
    this.#scans = [...this.#scans.slice(1 - SCANS_KEPT), { at: ship.at, range: ship.radar }];
    this.#tracker.identify(contacts);
    scene.contacts = afterScan(scene.contacts, { at: ship.at, range: ship.radar, when: now, contacts }, scene.size);
  }
}
