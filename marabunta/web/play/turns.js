/** The user's side of play by turns: what has acted, the moves that they plan, and the requests of each phase. */
import { t } from "../lib/language.js";
import { timeLeft } from "../scene/progress.js";

/** Planned moves go out this long before a timer would take the turn. A hidden tab's timers can be a second late. */
const LAST_MOMENT_MS = 1500;

export class Turns {
  /** The moves to make when the turn ends. @type {Map<Ship, Wire.Cell>} */
  plans = new Map();
  /** The vessels that have been deployed, or have made this turn's attack. @type {Set<Ship>} */
  acted = new Set();
  #seat;
  /** The turn that the plans are for. @type {number | undefined} */
  #number;
  #lastMoment = 0;

  /** @param {import("./seat.js").Seat} seat */
  constructor(seat) {
    this.#seat = seat;
  }

  /** @param {Ship} ship @param {Wire.Cell} way */
  plan(ship, way) {
    this.plans.set(ship, way);
    this.follow();
  }

  /** Call it after each notice. The server knows nothing of plans, so the turn is ended just before a timer would drop them. */
  follow() {
    const { match, phase, progress, log } = this.#seat;
    const { turn, paused, state } = match;
    clearTimeout(this.#lastMoment);
    if (!phase || turn?.number !== this.#number) {
      if (this.plans.size && state === "ROUND_ONGOING") log.report([t("log.plansLost")]);
      this.plans.clear();
    }
    this.#number = turn?.number;
    if (!turn || phase !== "OPERATIONS" || paused) return;
    const soonest = Math.min(turn.idleLeftMs, turn.clocksMs[turn.player]);
    const left = timeLeft(progress, soonest, progress.turnAt, performance.now());
    // If that fails, the turn passes with the plans unsent, which is reported above.
    this.#lastMoment = setTimeout(() => this.#savePlans().catch(() => {}), left - LAST_MOMENT_MS);
  }

  async #savePlans() {
    if (!this.plans.size) return;
    await this.end();
    this.#seat.log.report([t("log.turnEnded")]);
  }

  /** @param {Ship} ship @param {Wire.Cell} position */
  async deploy(ship, position) {
    const turn = this.#number;
    await this.#seat.link.request("turn.deploy", { vessel: this.#seat.numberOf(ship), position });
    if (this.#number === turn) this.acted.add(ship);
    ship.at = position;
  }

  /** @param {Ship} ship @param {"energy" | "hull"} kind @param {number} amount */
  reinforce(ship, kind, amount) {
    return this.#seat.link.request("turn.reinforce", { vessel: this.#seat.numberOf(ship), kind, amount });
  }

  async end() {
    const seat = this.#seat;
    const plans = [...this.plans].filter(([ship]) => ship.hp && !ship.frozen);
    const moves = plans.map(([ship, direction]) => ({ vessel: seat.numberOf(ship), direction }));
    for (const [ship, direction] of plans) seat.radar.foresee(ship, { type: "move", direction }, performance.now());
    this.plans.clear();
    try {
      await seat.link.request("turn.end", { moves });
    } catch (error) {
      if (seat.phase) this.plans = new Map(plans);
      throw error;
    }
  }
}
