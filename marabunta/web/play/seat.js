/** The user's place in one match: its public progress, their radar, and the commands that they may safely send. */
import { t } from "../lib/language.js";
import { thisTab } from "../lib/memory.js";
import { refusalText } from "../lib/widgets.js";
import { advance, startProgress } from "../scene/progress.js";
import { passBeacons } from "../scene/scene.js";
import { along, length } from "../scene/torus.js";
import { Autopilot } from "./autopilot.js";
import { Ledger } from "./ledger.js";
import { Log } from "./log.js";
import { Orders } from "./orders.js";
import { Radar } from "./radar.js";
import { Readiness } from "./readiness.js";
import { Turns } from "./turns.js";

/** A refusal comes within a few ticks, so it is about one of the last so many commands. */
const REFUSABLE = 50;

/** What a reload would otherwise lose. @typedef {object} Memory
 * @property {string} round
 * @property {import("./radar.js").Chart} chart
 * @property {number | undefined} turn
 * @property {[number, Wire.Cell][]} plans or, in real time, destinations: by the vessel's index
 */

export class Seat {
  /** The match is over, but the disk has not taken its result. */
  resultPending = false;
  /** False from the loss of the connection until a new login has brought a snapshot. */
  attached = true;
  turns = new Turns(this);
  autopilot = new Autopilot(this);
  log = new Log();
  #ledger = new Ledger();
  /** In real time: how to take back each of the last commands, which were shown as they left. @type {Map<number, () => void>} */
  #undo = new Map();
  /** By turns: commands that are shown once the server has taken them. @type {Map<number, () => void>} */
  #unconfirmed = new Map();

  /** @param {import("../lib/link.js").Link} link @param {Wire.StateChanged} snapshot */
  constructor(link, snapshot) {
    this.link = link;
    this.you = snapshot.you;
    this.progress = startProgress(snapshot.match, performance.now());
    this.readiness = new Readiness(snapshot.you.rules.tick_ms);
    this.orders = new Orders(snapshot.you);
    this.radar = new Radar(snapshot, this.orders, this.log);
    this.receive(snapshot);
    this.#recall();
  }

  get byTurns() {
    return this.you.zone !== null;
  }

  get #me() {
    return this.match.players.find(({ name }) => name === this.you.name);
  }

  get #round() {
    return `${this.you.name} ${this.match.id} ${this.match.roundNumber}`;
  }

  get match() {
    return this.progress.match;
  }

  get ships() {
    return this.radar.scene.ships;
  }

  /** Whether the user is still in a match that is still going. */
  get active() {
    const over = this.match.state === "MATCH_ENDED" || this.progress.result || this.resultPending;
    return this.#me?.status === "playing" && !over;
  }

  /** Whether the user's fleet is lost, with no round to come. */
  get beaten() {
    return this.match.roundNumber >= this.match.maxRounds && this.ships.every(({ hp }) => !hp);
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

  get #intentions() {
    return this.byTurns ? this.turns.plans : this.autopilot.destinations;
  }

  /** Keep, for the next load of this tab, what the server can't give back. */
  remember() {
    const plans = [...this.#intentions].map(([ship, cell]) => [this.ships.indexOf(ship), cell]);
    const chart = this.radar.chart(performance.now());
    thisTab.set("seat", { round: this.#round, chart, turn: this.match.turn?.number, plans });
  }

  #recall() {
    const memory = thisTab.get("seat", /** @type {Memory | null} */ (null));
    if (memory?.round !== this.#round) return;
    this.radar.restore(memory.chart, performance.now());
    if (memory.turn === this.match.turn?.number)
      for (const [index, way] of memory.plans) this.#intentions.set(this.ships[index], way);
  }

  /** @param {Wire.Incoming} notice */
  receive(notice) {
    const now = performance.now();
    const [before, tally] = [this.match, this.#me?.stats];
    this.progress = advance(this.progress, notice, now);
    if (notice.type === "match.stateChanged") this.#restate(notice, before, now);
    else if (notice.type === "vessel.events") this.#hear(notice, now);
    else if (notice.type === "refused") this.#refused(notice);
    else if (notice.type === "allies.changed") this.radar.placeAllies(notice.allies, now);
    else if (notice.type === "match.resumed") this.log.report([t("news.resumed")]);
    else if (notice.type === "match.resultPending") this.resultPending = notice.match === this.match.id;
    else if (notice.type === "objective.changed")
      for (const parts of passBeacons(this.radar.scene, notice, this.radar.lookOf)) this.log.report(parts);
    if (tally && this.#me) this.log.scored(tally, this.#me.stats);
    if (this.byTurns) this.turns.follow();
  }

  /** @param {Wire.StateChanged} snapshot @param {Wire.Match} before @param {number} now */
  #restate(snapshot, before, now) {
    const { you, match } = snapshot;
    [this.you, this.attached] = [you, true];
    if (match.roundNumber !== before.roundNumber || before.state === "MATCH_STARTING") {
      this.log = new Log();
      this.radar = new Radar(snapshot, this.orders, this.log);
      this.autopilot = new Autopilot(this);
      this.readiness = new Readiness(you.rules.tick_ms);
    }
    this.radar.restate(snapshot, now);
    this.turns.acted = new Set(this.ships.filter((_, index) => you.vessels[index].acted));
    this.ships.forEach((ship, index) => {
      this.#ledger.restate(this.radar.scene, ship, now);
      this.readiness.cool(ship, you.vessels[index].cooldowns);
    });
  }

  /** @param {Wire.VesselEvents} batch @param {number} now */
  #hear(batch, now) {
    const ship = this.ships[this.you.vessels.findIndex(({ number }) => number === batch.vessel)];
    if (!ship) return;
    const { lastRef = 0 } = batch;
    this.#unconfirmed.get(lastRef)?.();
    this.#unconfirmed.delete(lastRef);
    this.readiness.heard(ship, batch);
    this.radar.hear(ship, batch, now);
    this.#ledger.settle(ship, batch.energy, lastRef, now);
  }

  /** @param {Wire.Refused} refusal */
  #refused({ ref = 0, code, message }) {
    this.#unconfirmed.delete(ref);
    this.#undo.get(ref)?.();
    this.#ledger.refund(ref);
    this.log.flash(refusalText(code, message));
  }

  /** Why a command would be refused or penalised now, or "" if it is safe. @param {Ship} ship @param {Wire.Command} command */
  objection(ship, command) {
    const { state, paused, turn } = this.match;
    const { orders } = this;
    const moving = command.type === "move";
    if (!this.attached) return t("warn.offline");
    if (paused) return t("refusal.paused");
    if (state !== "ROUND_ONGOING") return t("warn.waitRound");
    if (!ship.hp) return t("refusal.destroyed");
    if (turn && this.phase !== "OPERATIONS") return t(this.phase ? "refusal.wrong_phase" : "refusal.not_your_turn");
    if (ship.frozen) return t("refusal.frozen");
    if (turn && orders.row(command.type).attack && this.turns.acted.has(ship)) return t("refusal.already_attacked");
    if (this.readiness.cooling(ship, command.type)) return t("refusal.too_early");
    if ("direction" in command && !length(command.direction)) return t("warn.aimAway");
    const plan = moving ? null : this.turns.plans.get(ship);
    const cost = orders.cost(ship, command) + (plan ? orders.cost(ship, { type: "move", direction: plan }) : 0);
    return cost > this.#ledger.spendable(this.radar.scene, ship, performance.now()) ? t("refusal.low_energy") : "";
  }

  /** Where a command would stop, what it would meet, and whether that would hurt the user's own side.
   * @param {Ship} ship @param {Wire.AimedCommand} command */
  course(ship, command) {
    const moving = command.type === "move";
    const bound = [...this.turns.plans]
      .filter(([other]) => moving && other !== ship)
      .map(([{ at }, way]) => along(at, way));
    const { way, obstacle } = this.radar.trace(ship, command, bound);
    return {
      way,
      obstacle,
      harmful: obstacle === "friend" || (moving && (obstacle === "asteroid" || obstacle === "mine")),
    };
  }

  /** The one way by which a command leaves the page. @param {Ship} ship @param {Wire.Command} command */
  command(ship, command) {
    const objection = this.objection(ship, command);
    if (objection) throw new Error(objection);
    const course = "direction" in command ? this.course(ship, command) : null;
    if (course?.obstacle && course.harmful) throw new Error(t(`obstacle.${course.obstacle}`));
    if (this.byTurns && command.type === "move") {
      this.turns.plan(ship, command.direction);
      return;
    }
    const now = performance.now();
    const row = this.orders.row(command.type);
    const vessel = this.numberOf(ship);
    // An IEM may land while it is on its way: `careful` has the server refuse it then, with no penalty.
    const ref = this.link.send("vessel.command", { vessel, command, careful: true });
    this.#ledger.spend(this.radar.scene, ship, this.orders.cost(ship, command), ref, now);
    if (this.byTurns) {
      this.#unconfirmed.set(ref, () => {
        this.radar.foresee(ship, command, performance.now());
        if (row.attack) this.turns.acted.add(ship);
      });
      return;
    }
    const erase = this.radar.foresee(ship, command, now);
    this.readiness.sent(ship, row);
    for (const old of [...this.#undo.keys()].slice(0, -REFUSABLE)) this.#undo.delete(old);
    this.#undo.set(ref, () => {
      erase();
      this.readiness.cool(ship, { [command.type]: 0 });
    });
  }

  /** Seat these house bots, and `spare` in the seats that are left, and start. @param {string[]} bots @param {string} spare */
  async startWithBots(bots, spare) {
    // A quick match starts by itself once it is full.
    const waiting = () => this.match.state === "MATCH_STARTING";
    const free = () => waiting() && this.match.players.length < this.match.seats;
    for (const bot of bots) if (free()) await this.link.request("match.addBot", { bot });
    if (free()) await this.link.request("match.fill", { bot: spare });
    if (waiting()) await this.link.request("match.start");
  }
}
