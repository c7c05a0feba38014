/** The scene of one round as a player knows it: their vessels, what those heard, and what their own commands must have done. */
import { looksOf } from "../lib/looks.js";
import { vesselLabel } from "../lib/words.js";
import { showCommand } from "../scene/changes.js";
import { withHeadline } from "../scene/feed.js";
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
  setEnergy,
  setHull,
  sweep,
} from "../scene/scene.js";
import { along, cellKey, distance, inRadar, length, line, offset, sameCell } from "../scene/torus.js";
import { rangeOf } from "./orders.js";
import { Tracker } from "./tracker.js";

/** @type {Partial<Record<Wire.Event["type"], string>>} */
const NEWS = {
  iem_damage: "is frozen by an IEM",
  iem_frozen: "was frozen as the command arrived",
  low_energy: "was short of energy",
  move_aborded: "could not move so far",
  resource_depleted: "emptied a resource",
};
const TURN_FLIGHT_MS = 450;

export class Radar {
  /** @type {Headline[]} */
  headlines = [];
  /** Asteroids, by cell. @type {Set<string>} */
  #charted = new Set();
  /** Each vessel's last ordered move, which may go the long way round. @type {Map<Ship, Wire.Cell>} */
  #courses = new Map();
  /** When each of the user's mines arms. @type {Map<number, number>} */
  #fuses = new Map();
  #serial = 0;
  #byTurns = false;
  #tracker;

  /** @param {Wire.StateChanged} snapshot */
  constructor({ match, you }) {
    const { rules } = you;
    const lookOf = looksOf(match.teams);
    /** @param {string} player */
    const teamOf = (player) => match.players.find(({ name }) => name.replace(":", "/") === player)?.team ?? "";
    const team = teamOf(you.name);
    this.scene = emptyScene(match.size, rules);
    this.scene.ships = you.vessels.map((vessel) => {
      const limits = { maxHp: rules.hit_points[vessel.stats[0]], radar: rules.radar_range[vessel.stats[3]] };
      const ship = makeShip({ ...vessel, ...limits, at: vessel.position, player: you.name, team }, lookOf(team), 0);
      return { ...ship, label: `#${vessel.number}` };
    });
    this.#tracker = new Tracker(this.scene, (vessel) => lookOf(teamOf(vessel.replace(/:\d+$/, ""))));
  }

  /** @param {number} now @param {Headline["parts"]} parts */
  report(now, ...parts) {
    this.headlines = withHeadline(this.headlines, { when: now, parts });
  }

  /** @param {Ship} ship */
  minesOf(ship) {
    return [...this.scene.mines.values()].filter(({ owner }) => owner === ship).length;
  }

  /** @param {Wire.StateChanged} snapshot @param {number} now */
  restate({ match, you }, now) {
    keepPace(this.scene, match, now);
    this.#byTurns = Boolean(match.turn);
    if (match.turn && match.turn.player !== you.name) for (const mine of this.scene.mines.values()) mine.armed = true;
    you.vessels.forEach((vessel, index) => {
      this.#update(this.scene.ships[index], vessel, now);
      setEnergy(this.scene.ships[index], vessel.energy, now);
    });
  }

  /** Let time pass. @param {number} now */
  age(now) {
    sweep(this.scene, now);
    for (const [id, mine] of this.scene.mines) mine.armed ||= now >= (this.#fuses.get(id) ?? Infinity);
  }

  /** @param {Ship} ship @param {Wire.VesselEvents} batch @param {number} now */
  hear(ship, batch, now) {
    this.#update(ship, batch, now);
    /** @type {Contact[]} */
    const found = [];
    const own = (/** @type {string} */ vessel) => this.scene.ships.some(({ name }) => name === vessel);
    for (const event of batch.events) {
      const at = "position" in event && event.position ? along(ship.at, event.position) : ship.at;
      if (event.type === "active_scan") found.push(makeContact(event.what, at, now));
      else if (event.type === "apocalypse") own(event.vessel) || this.#tracker.revealed(event.vessel, at, now);
      else if (event.type === "broadcast") this.#radio(event.emitter, event.message, at, now);
      else if (event.type !== "passive_scan") NEWS[event.type] && this.report(now, ship, NEWS[event.type] ?? "");
      else if (event.what === "explosion") this.#explosion(at, now);
      else if (event.vessel && event.movement && !own(event.vessel))
        this.#tracker.moved(ship, event.vessel, event.movement, now);
    }
    if (batch.scanned) this.#scanned(ship, found, now);
  }

  /**
   * What a command would meet first, as far as is known, and the offset at which it would stop.
   * @param {Ship} ship @param {Wire.AimedCommand["type"]} order @param {Wire.Cell} direction
   * @returns {{way: Wire.Cell, obstacle?: Wire.Kind | "friend"}}
   */
  trace(ship, order, direction) {
    const { size, rules, contacts, mines, ships } = this.scene;
    const cells = line(direction, order === "move" ? undefined : rangeOf(rules, ship, order));
    /** @type {Map<string, Wire.Kind | "friend">} */
    const known = new Map();
    for (const { what, at } of contacts) {
      if (what !== "torpedo" && (what !== "resource" || order === "fire_laser")) known.set(cellKey(at, size), what);
    }
    for (const { at } of mines.values()) known.set(cellKey(at, size), "mine");
    for (const other of ships) if (other.hp && other !== ship) known.set(cellKey(other.at, size), "friend");
    for (const way of order === "fire_iem" ? [] : cells) {
      const key = cellKey(along(ship.at, way), size);
      const obstacle = this.#charted.has(key) ? "asteroid" : known.get(key);
      if (obstacle) return { way, obstacle };
    }
    return { way: cells.at(-1) ?? direction };
  }

  /** The server doesn't describe a player's own shots and mines, so they are drawn from the command.
   * @param {Ship} ship @param {Wire.Command} command @param {number} now */
  foresee(ship, command, now) {
    const { scene } = this;
    const { at, look, team } = ship;
    showCommand(scene, ship, command, now);
    if (command.type === "move") this.#courses.set(ship, command.direction);
    else if (command.type === "fire_torpedo") this.#launch(ship, command.direction, now);
    else if ("direction" in command) {
      const { way } = this.trace(ship, command.type, command.direction);
      addEffect(scene, command.type === "fire_laser" ? "laser" : "iem", at, now, { way, colour: look.colour, team });
    } else if (command.type === "drop_mine") {
      scene.mines.set(++this.#serial, { at, armed: false, owner: ship });
      if (!this.#byTurns) this.#fuses.set(this.#serial, now + scene.rules.mine_delay_seconds * 1000);
    }
  }

  /** @param {Ship} ship @param {Wire.Cell} direction @param {number} now */
  #launch(ship, direction, now) {
    const { rules, torpedoes } = this.scene;
    const { way, obstacle } = this.trace(ship, "fire_torpedo", direction);
    const speed =
      rules.torpedo_speed === "as-fired" ? Math.min(length(direction), rules.as_fired_max_speed) : rules.torpedo_speed;
    // A contact may have gone, so the flight only ends there when an explosion says so.
    const reach =
      obstacle === "vessel" && !this.#byTurns
        ? (line(direction, rangeOf(rules, ship, "fire_torpedo")).at(-1) ?? way)
        : way;
    const torpedo = { ...resting(ship.at), direction, owner: ship, gone: true };
    glide(
      torpedo,
      along(ship.at, reach),
      reach,
      now,
      this.#byTurns ? TURN_FLIGHT_MS : (length(reach) / speed) * rules.tick_ms,
    );
    torpedoes.set(++this.#serial, torpedo);
  }

  /** @param {Ship} ship @param {{hp: number, position: Wire.Cell, frozen?: boolean}} state @param {number} now */
  #update(ship, { hp, position, frozen = false }, now) {
    const { size } = this.scene;
    const course = this.#courses.get(ship);
    const asOrdered = course && sameCell(along(ship.at, course), position, size);
    fly(ship, position, asOrdered ? course : offset(ship.at, position, size), now);
    if (asOrdered) this.#courses.delete(ship);
    if (hp < ship.hp) this.report(now, ship, hp > 0 ? `took ${ship.hp - hp} damage` : "is destroyed");
    setHull(this.scene, ship, hp, now);
    ship.frozen = frozen;
  }

  /** @param {string | undefined} emitter @param {string} message @param {Wire.Cell} at @param {number} now */
  #radio(emitter, message, at, now) {
    const text = `${emitter ? vesselLabel(emitter) : "Somebody"}: “${message}”`;
    if (this.headlines.at(-1)?.parts[0] !== text) this.report(now, text);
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
    const own = {
      vessel: new Set(scene.ships.filter(({ hp }) => hp).map(keyOf)),
      mine: new Set([...scene.mines.values()].map(keyOf)),
    };
    const contacts = found.filter((contact) => {
      if (contact.what === "vessel" || contact.what === "mine") return !own[contact.what].has(keyOf(contact));
      if (contact.what !== "asteroid") return true;
      if (!this.#charted.has(keyOf(contact))) scene.asteroids.push(contact.at);
      this.#charted.add(keyOf(contact));
      return false;
    });
    this.#tracker.identify(contacts);
    scene.contacts = afterScan(scene.contacts, { at: ship.at, range: ship.radar, when: now, contacts }, scene.size);
  }
}
