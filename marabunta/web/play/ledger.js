/** Keeps each vessel's energy at or below the server's figure, so that no command is ever short of it. */
import { energyOf, setEnergy } from "../scene/scene.js";

/** The server adds energy in ticks and the network jitters, so this much regain is not counted on. */
const DOUBT_MS = 300;
/** A snapshot doesn't say which commands it accounts for. Those older than this are taken to be in it. */
const IN_FLIGHT_MS = 1000;
const EPSILON = 1e-9;

export class Ledger {
  /** Commands that the server's figures may not yet account for. @type {{ship: Ship, cost: number, ref: number, sentAt: number}[]} */
  #debts = [];

  /** @param {Scene} scene @param {Ship} ship @param {number} now */
  spendable(scene, ship, now) {
    return energyOf(scene, ship, now - DOUBT_MS) + EPSILON;
  }

  /** @param {Scene} scene @param {Ship} ship @param {number} cost @param {number} ref @param {number} now */
  spend(scene, ship, cost, ref, now) {
    this.#debts.push({ ship, cost, ref, sentAt: now });
    setEnergy(ship, energyOf(scene, ship, now) - cost, now);
  }

  /** Take the server's figure, less what it has not seen yet.
   * @param {Ship} ship @param {number} energy @param {number} lastRef @param {number} now */
  settle(ship, energy, lastRef, now) {
    this.#debts = this.#debts.filter((debt) => debt.ship !== ship || debt.ref > lastRef);
    const owed = this.#debts.reduce((sum, debt) => sum + (debt.ship === ship ? debt.cost : 0), 0);
    setEnergy(ship, energy - owed, now);
  }

  /** After a snapshot has set the vessel's energy. @param {Scene} scene @param {Ship} ship @param {number} now */
  restate(scene, ship, now) {
    this.#debts = this.#debts.filter(({ sentAt }) => scene.regain && now - sentAt < IN_FLIGHT_MS);
    this.settle(ship, ship.energy, 0, now);
  }

  /** A refused command cost nothing. @param {number} ref */
  refund(ref) {
    const debt = this.#debts.find((each) => each.ref === ref);
    this.#debts = this.#debts.filter((each) => each !== debt);
    if (debt) debt.ship.energy += debt.cost;
  }
}
