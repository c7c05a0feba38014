/** A scene cut down to what one team knows: its own things, what its scans showed, and the explosions it heard. */
import { afterScan } from "./scene.js";
import { inRadar } from "./torus.js";

export class Lens {
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Wire.Cell[]} */
  #charted = [];
  /** @type {Wire.Cell[]} */
  #uncharted = [];
  /** @type {Set<ScanHistory>} */
  #counted = new Set();

  /** @param {string} team */
  constructor(team) {
    this.team = team;
  }

  /** @param {Scene} scene @returns {Scene} */
  filter(scene) {
    const ships = scene.ships.filter(({ team }) => team === this.team);
    const scans = ships.flatMap(({ scan }) => scan ?? []).sort((a, b) => a.when - b.when);
    /** @template {{owner: Owner}} T @param {Map<number, T>} things */
    const own = (things) => new Map([...things].filter(([, { owner }]) => owner.team === this.team));
    /** @param {Wire.Cell} at */
    const heard = (at) => ships.some((ship) => ship.hp && !ship.frozen && inRadar(ship.at, ship.radar, at, scene.size));
    return {
      ...scene,
      ships,
      asteroids: this.#chart(scene, ships),
      mines: own(scene.mines),
      torpedoes: own(scene.torpedoes),
      resources: new Map(),
      contacts: scans.reduce((known, scan) => afterScan(known, scan, scene.size), /** @type {Contact[]} */ ([])),
      effects: scene.effects.filter(({ team, at }) => (team === undefined ? heard(at) : team === this.team)),
    };
  }

  /** Asteroids stay put, so each scan is counted once and what it found stays known.
   * @param {Scene} scene @param {Ship[]} ships */
  #chart(scene, ships) {
    if (scene !== this.#scene) {
      this.#scene = scene;
      this.#charted = [];
      this.#uncharted = scene.asteroids;
      this.#counted.clear();
    }
    for (const { scanned, radar } of ships) {
      for (let scan = scanned; scan && this.#uncharted.length && !this.#counted.has(scan); scan = scan.earlier) {
        const from = scan.at;
        this.#counted.add(scan);
        this.#uncharted = this.#uncharted.filter(
          (at) => !(inRadar(from, radar, at, scene.size) && this.#charted.push(at)),
        );
      }
    }
    return this.#charted;
  }
}
