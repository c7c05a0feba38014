/** The user's place in one match: its public progress, their radar, and the commands that they may safely send. */
import { Refusal } from "../lib/http.js";
import { advance, startProgress } from "../scene/progress.js";
import { length } from "../scene/torus.js";
import { Ledger } from "./ledger.js";
import { ATTACKS, costOf } from "./orders.js";
import { Radar } from "./radar.js";

export class Seat {
  /** The match is over, but the disk has not taken its result. */
  resultPending = false;
  /** False from the loss of the connection until a new login has brought a snapshot. */
  attached = true;
  /** By turns: the moves to make when the turn ends, by vessel. @type {Map<Ship, Wire.Cell>} */
  plans = new Map();
  /** By turns: the vessels that have been deployed, or have made this turn's attack. @type {Set<number>} */
  #acted = new Set();
  #ledger = new Ledger();
  /** By turns: commands that are shown once the server has taken them. @type {Map<number, () => void>} */
  #unconfirmed = new Map();

  /** @param {import("../lib/link.js").Link} link @param {Wire.StateChanged} snapshot */
  constructor(link, snapshot) {
    this.link = link;
    this.you = snapshot.you;
    this.progress = startProgress(snapshot.match, performance.now());
    this.radar = new Radar(snapshot);
    this.receive(snapshot);
  }

  get match() {
    return this.progress.match;
  }

  get ships() {
    return this.radar.scene.ships;
  }

  /** Whether the user is still in a match that is still going. */
  get active() {
    const me = this.match.players.find(({ name }) => name === this.you.name);
    return (
      me?.status === "playing" && this.match.state !== "MATCH_ENDED" && !this.progress.result && !this.resultPending
    );
  }

  /** The phase, while it is the user's turn. */
  get phase() {
    const { turn, state } = this.match;
    return turn?.player === this.you.name && state === "ROUND_ONGOING" ? turn.phase : null;
  }

  /** @param {Ship} ship */
  numberOf(ship) {
    return this.you.vessels[this.ships.indexOf(ship)].number;
  }

  /** @param {Ship} ship */
  hasActed(ship) {
    return this.#acted.has(this.numberOf(ship));
  }

  /** @param {Wire.Incoming} notice */
  receive(notice) {
    const now = performance.now();
    const before = this.match;
    this.progress = advance(this.progress, notice, now);
    if (notice.type === "match.stateChanged") {
      [this.you, this.attached] = [notice.you, true];
      if (notice.match.roundNumber !== before.roundNumber || before.state === "MATCH_STARTING")
        this.radar = new Radar(notice);
      this.radar.restate(notice, now);
      this.#acted = new Set(notice.you.vessels.filter(({ acted }) => acted).map(({ number }) => number));
      for (const ship of this.ships) this.#ledger.restate(this.radar.scene, ship, now);
    } else if (notice.type === "vessel.events") {
      const ship = this.ships[this.you.vessels.findIndex(({ number }) => number === notice.vessel)];
      if (!ship) return;
      this.#unconfirmed.get(notice.lastRef ?? 0)?.();
      this.#unconfirmed.delete(notice.lastRef ?? 0);
      this.radar.hear(ship, notice, now);
      this.#ledger.settle(ship, notice.energy, notice.lastRef ?? 0, now);
    } else if (notice.type === "refused") {
      this.#unconfirmed.delete(notice.ref ?? 0);
      this.#ledger.refund(notice.ref ?? 0);
      this.radar.report(now, notice.message);
    } else if (notice.type === "match.resumed") {
      this.radar.report(now, "Play resumed after a server restart");
    } else if (notice.type === "match.resultPending") {
      this.resultPending = notice.match === this.match.id;
    }
    if (!this.phase) this.plans.clear();
  }

  /** Why a command would be refused or penalised now, or "" if it is safe. @param {Ship} ship @param {Wire.Command} command */
  objection(ship, command) {
    const { state, paused, turn } = this.match;
    const { scene } = this.radar;
    const moving = command.type === "move";
    if (!this.attached) return "No connection";
    if (paused) return "The match is paused";
    if (state !== "ROUND_ONGOING") return "Wait for the round";
    if (!ship.hp) return "This vessel is destroyed";
    if (turn && this.phase !== "OPERATIONS")
      return this.phase ? `Finish your ${this.phase.toLowerCase()} first` : "It is not your turn";
    if (ship.frozen) return "Frozen by an IEM";
    if (turn && ATTACKS.includes(command.type) && this.hasActed(ship)) return "This vessel has attacked this turn";
    if (command.type === "drop_mine" && this.radar.minesOf(ship) >= scene.rules.mines_per_vessel)
      return "Too many mines";
    if ("direction" in command && !length(command.direction)) return "Aim away from the vessel";
    if (moving && length(command.direction) > scene.rules.move_range[ship.stats[2]]) return "Too far";
    const plan = moving ? null : this.plans.get(ship);
    const cost =
      costOf(scene.rules, ship, command) + (plan ? costOf(scene.rules, ship, { type: "move", direction: plan }) : 0);
    return cost > this.#ledger.spendable(scene, ship, performance.now()) ? "Not enough energy" : "";
  }

  /** The one way by which a command leaves the page. @param {Ship} ship @param {Wire.Command} command */
  command(ship, command) {
    const objection = this.objection(ship, command);
    if (objection) throw new Refusal("unsafe", objection);
    const { turn } = this.match;
    if (turn && command.type === "move") {
      this.plans.set(ship, command.direction);
      return;
    }
    const { scene } = this.radar;
    const vessel = this.numberOf(ship);
    const ref = this.link.send("vessel.command", { vessel, command });
    this.#ledger.spend(scene, ship, costOf(scene.rules, ship, command), ref, performance.now());
    const show = () => {
      this.radar.foresee(ship, command, performance.now());
      if (ATTACKS.includes(command.type)) this.#acted.add(vessel);
    };
    if (turn) this.#unconfirmed.set(ref, show);
    else show();
  }

  /** Seat house bots until the room is full, and start. @param {(place: number) => string} botAt counted from 0 */
  async startWithBots(botAt) {
    const waiting = () => this.match.state === "MATCH_STARTING";
    for (let place = 0; waiting() && this.match.players.length < this.match.seats; place++) {
      await this.link.request("match.addBot", { bot: botAt(place) });
    }
    // A quick match starts by itself once it is full.
    if (waiting()) await this.link.request("match.start");
  }

  /** @param {Ship} ship @param {Wire.Cell} position */
  async deploy(ship, position) {
    const vessel = this.numberOf(ship);
    const turn = this.match.turn?.number;
    await this.link.request("turn.deploy", { vessel, position });
    if (this.match.turn?.number === turn) this.#acted.add(vessel);
    ship.at = position;
  }

  /** @param {Ship} ship @param {"energy" | "hull"} kind @param {number} amount */
  reinforce(ship, kind, amount) {
    return this.link.request("turn.reinforce", { vessel: this.numberOf(ship), kind, amount });
  }

  endTurn() {
    const moves = [...this.plans]
      .filter(([ship]) => ship.hp && !ship.frozen)
      .map(([ship, direction]) => ({ vessel: this.numberOf(ship), direction }));
    for (const [ship, direction] of this.plans)
      this.radar.foresee(ship, { type: "move", direction }, performance.now());
    return this.link.request("turn.end", { moves });
  }
}
