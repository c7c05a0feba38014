/**
 * Puts names to radar contacts. A scan gives positions without names, and a move is heard with a name but no position;
 * a contact that shifted between two scans by just what one vessel was heard to move is that vessel.
 */
import { vesselLabel } from "../lib/words.js";
import { glide, makeContact } from "../scene/scene.js";
import { along, cellKey, sameCell } from "../scene/torus.js";

/** Each of the user's vessels reports the same move within this time. */
const ECHO_MS = 60;

export class Tracker {
  /** What each vessel has moved since the last scan. @type {Map<string, Wire.Cell>} */
  #drifts = new Map();
  /** @type {Map<string, {movement: string, when: number, listeners: Set<Ship>}>} */
  #lastHeard = new Map();

  /** @param {Scene} scene @param {(vessel: string) => Look | undefined} lookOf */
  constructor(scene, lookOf) {
    this.scene = scene;
    this.lookOf = lookOf;
  }

  /** @param {Ship} listener @param {string} vessel @param {Wire.Cell} way @param {number} now */
  moved(listener, vessel, way, now) {
    const last = this.#lastHeard.get(vessel);
    if (last?.movement === way.join() && now - last.when < ECHO_MS && !last.listeners.has(listener)) {
      last.listeners.add(listener);
      return;
    }
    this.#lastHeard.set(vessel, { movement: way.join(), when: now, listeners: new Set([listener]) });
    const contact = this.#named(vessel);
    if (!contact) this.#drifts.set(vessel, along(way, this.#drifts.get(vessel) ?? way.map(() => 0)));
    else {
      glide(contact, along(contact.at, way), way, now);
      contact.seenAt = now;
    }
  }

  /** The apocalypse gives both name and position. @param {string} vessel @param {Wire.Cell} at @param {number} now */
  revealed(vessel, at, now) {
    const { contacts, size } = this.scene;
    const old = this.#named(vessel);
    const others = contacts.filter(
      (contact) => contact !== old && !(contact.what === "vessel" && sameCell(contact.at, at, size)),
    );
    this.scene.contacts = [...others, this.#name(makeContact("vessel", at, now), vessel)];
    this.#drifts.delete(vessel);
  }

  /** Name what can be named of a new scan, before it replaces the old contacts. @param {Contact[]} found */
  identify(found) {
    const { contacts, size } = this.scene;
    const vessels = new Map(
      found.filter(({ what }) => what === "vessel").map((contact) => [cellKey(contact.at, size), contact]),
    );
    const unnamed = contacts.filter(({ what, name }) => what === "vessel" && !name);
    for (const { name, look, at } of contacts) {
      const same = name && vessels.get(cellKey(at, size));
      if (same) Object.assign(same, { name, look });
    }
    for (const [vessel, drift] of this.#drifts) {
      const fits = unnamed.flatMap(({ at }) => vessels.get(cellKey(along(at, drift), size)) ?? []);
      if (fits.length === 1 && !fits[0].name) this.#name(fits[0], vessel);
    }
    this.#drifts.clear();
  }

  /** @param {string} vessel */
  #named(vessel) {
    return this.scene.contacts.find(({ name }) => name === vesselLabel(vessel));
  }

  /** @param {Contact} contact @param {string} vessel */
  #name(contact, vessel) {
    return Object.assign(contact, { name: vesselLabel(vessel), look: this.lookOf(vessel) });
  }
}
