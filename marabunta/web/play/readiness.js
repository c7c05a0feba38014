/** When each vessel is ready for its next command: after its cooldowns, and once its last move or scan has shown. */

/** A move shows within this time, unless something stopped it. */
const ANSWER_MS = 700;

export class Readiness {
  /** By vessel and command. @type {Map<string, number>} */
  #readyAt = new Map();
  /** @type {Map<Ship, {since: number, scan: boolean}>} */
  #awaited = new Map();
  #tickMs;

  /** @param {number} tickMs */
  constructor(tickMs) {
    this.#tickMs = tickMs;
  }

  /** For how many milliseconds more a command must cool down. @param {Ship} ship @param {string} order */
  cooling(ship, order) {
    return Math.max(0, (this.#readyAt.get(`${ship.name} ${order}`) ?? 0) - performance.now());
  }

  /** A move sent meanwhile could replace the last one, or start from elsewhere than it was meant to. @param {Ship} ship */
  awaits(ship) {
    return performance.now() - (this.#awaited.get(ship)?.since ?? -Infinity) < ANSWER_MS;
  }

  /** @param {Ship} ship @param {Record<string, number>} cooldowns in ticks from now */
  cool(ship, cooldowns) {
    for (const [order, ticks] of Object.entries(cooldowns))
      this.#readyAt.set(`${ship.name} ${order}`, performance.now() + ticks * this.#tickMs);
  }

  /** @param {Ship} ship @param {Wire.CommandView} row */
  sent(ship, { type, cooldown }) {
    const scan = type === "scan_radar";
    if (type === "move" || (scan && !this.awaits(ship))) this.#awaited.set(ship, { since: performance.now(), scan });
    this.cool(ship, { [type]: cooldown });
  }

  /** Before the batch is applied to the vessel. @param {Ship} ship @param {Wire.VesselEvents} batch */
  heard(ship, { scanned, position, cooldowns = {} }) {
    if (this.#awaited.get(ship)?.scan ? scanned : position.join() !== ship.at.join()) this.#awaited.delete(ship);
    this.cool(ship, cooldowns);
  }
}
