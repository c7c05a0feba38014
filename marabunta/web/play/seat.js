/** The user's place in one match: its public progress, their radar, and the commands that they may safely send. */
import { t } from "../lib/language.js";
import { thisTab } from "../lib/memory.js";
import { refusalText } from "../lib/widgets.js";
import { advance, startProgress, timeLeft } from "../scene/progress.js";
import { passBeacons } from "../scene/scene.js";
import { along, length } from "../scene/torus.js";
import { Autopilot } from "./autopilot.js";
import { Ledger } from "./ledger.js";
import { Log } from "./log.js";
import { Orders } from "./orders.js";
import { Radar } from "./radar.js";

/** Planned moves go out this long before a timer would take the turn. A hidden tab's timers can be a second late. */
const LAST_MOMENT_MS = 1500;
/** A move shows within this time, unless something stopped it. */
const ANSWER_MS = 700;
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
  /** By turns: the moves to make when the turn ends, by vessel. @type {Map<Ship, Wire.Cell>} */
  plans = new Map();
  /** By turns: the vessels that have been deployed, or have made this turn's attack. @type {Set<number>} */
  #acted = new Set();
  autopilot = new Autopilot(this);
  log = new Log();
  #ledger = new Ledger();
  /** When each vessel may next give each command. @type {Map<string, number>} */
  #readyAt = new Map();
  /** In real time: how to take back each of the last commands, which were shown as they left. @type {Map<number, () => void>} */
  #undo = new Map();
  /** @type {Map<Ship, {since: number, scan: boolean}>} */
  #awaited = new Map();
  #lastMoment = 0;
  /** By turns: commands that are shown once the server has taken them. @type {Map<number, () => void>} */
  #unconfirmed = new Map();

  /** @param {import("../lib/link.js").Link} link @param {Wire.StateChanged} snapshot */
  constructor(link, snapshot) {
    this.link = link;
    this.you = snapshot.you;
    this.progress = startProgress(snapshot.match, performance.now());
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

  /** @param {Ship} ship */
  hasActed(ship) {
    return this.#acted.has(this.numberOf(ship));
  }

  /** For how many milliseconds more a command must cool down. @param {Ship} ship @param {string} order */
  cooling(ship, order) {
    return Math.max(0, (this.#readyAt.get(`${ship.name} ${order}`) ?? 0) - performance.now());
  }

  /** Whether a vessel's last move or scan has yet to show. A move sent meanwhile could replace it, or start from elsewhere.
   * @param {Ship} ship */
  awaits(ship) {
    return performance.now() - (this.#awaited.get(ship)?.since ?? -Infinity) < ANSWER_MS;
  }

  get #intentions() {
    return this.byTurns ? this.plans : this.autopilot.destinations;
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
    if (this.byTurns) this.#guardPlans(before, now);
  }

  /** @param {Wire.StateChanged} snapshot @param {Wire.Match} before @param {number} now */
  #restate(snapshot, before, now) {
    const { you, match } = snapshot;
    [this.you, this.attached] = [you, true];
    if (match.roundNumber !== before.roundNumber || before.state === "MATCH_STARTING") {
      this.log = new Log();
      this.radar = new Radar(snapshot, this.orders, this.log);
      this.autopilot = new Autopilot(this);
      this.#readyAt.clear();
    }
    this.radar.restate(snapshot, now);
    this.#acted = new Set(you.vessels.filter(({ acted }) => acted).map(({ number }) => number));
    this.ships.forEach((ship, index) => {
      this.#ledger.restate(this.radar.scene, ship, now);
      this.#cool(ship, you.vessels[index].cooldowns, now);
    });
  }

  /** @param {Wire.VesselEvents} batch @param {number} now */
  #hear(batch, now) {
    const ship = this.ships[this.you.vessels.findIndex(({ number }) => number === batch.vessel)];
    if (!ship) return;
    const { lastRef = 0, cooldowns = {} } = batch;
    this.#unconfirmed.get(lastRef)?.();
    this.#unconfirmed.delete(lastRef);
    const answered = this.#awaited.get(ship)?.scan ? batch.scanned : batch.position.join() !== ship.at.join();
    if (answered) this.#awaited.delete(ship);
    this.radar.hear(ship, batch, now);
    this.#ledger.settle(ship, batch.energy, lastRef, now);
    this.#cool(ship, cooldowns, now);
  }

  /** @param {Wire.Refused} refusal */
  #refused({ ref = 0, code, message }) {
    this.#unconfirmed.delete(ref);
    this.#undo.get(ref)?.();
    this.#ledger.refund(ref);
    this.log.flash(refusalText(code, message));
  }

  /** @param {Ship} ship @param {Record<string, number>} cooldowns in ticks @param {number} now */
  #cool(ship, cooldowns, now) {
    for (const [order, ticks] of Object.entries(cooldowns))
      this.#readyAt.set(`${ship.name} ${order}`, now + ticks * this.you.rules.tick_ms);
  }

  /** The server knows nothing of plans, so the turn is ended just before a timer would drop them.
   * @param {Wire.Match} before @param {number} now */
  #guardPlans(before, now) {
    const { turn, paused, state } = this.match;
    clearTimeout(this.#lastMoment);
    if (!this.phase || turn?.number !== before.turn?.number) {
      if (this.plans.size && state === "ROUND_ONGOING") this.log.report([t("log.plansLost")]);
      this.plans.clear();
    }
    if (!turn || this.phase !== "OPERATIONS" || paused) return;
    const left = timeLeft(
      this.progress,
      Math.min(turn.idleLeftMs, turn.clocksMs[turn.player]),
      this.progress.turnAt,
      now,
    );
    const send = () =>
      this.plans.size &&
      this.endTurn().then(
        () => this.log.report([t("log.turnEnded")]),
        () => {},
      );
    this.#lastMoment = setTimeout(send, left - LAST_MOMENT_MS);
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
    if (turn && orders.row(command.type).attack && this.hasActed(ship)) return t("refusal.already_attacked");
    if (this.cooling(ship, command.type)) return t("refusal.too_early");
    if ("direction" in command && !length(command.direction)) return t("warn.aimAway");
    const plan = moving ? null : this.plans.get(ship);
    const cost = orders.cost(ship, command) + (plan ? orders.cost(ship, { type: "move", direction: plan }) : 0);
    return cost > this.#ledger.spendable(this.radar.scene, ship, performance.now()) ? t("refusal.low_energy") : "";
  }

  /** Where a command would stop, what it would meet, and whether that would hurt the user's own side.
   * @param {Ship} ship @param {Wire.AimedCommand} command */
  course(ship, command) {
    const moving = command.type === "move";
    const bound = [...this.plans].filter(([other]) => moving && other !== ship).map(([{ at }, way]) => along(at, way));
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
      this.plans.set(ship, command.direction);
      this.#guardPlans(this.match, performance.now());
      return;
    }
    const now = performance.now();
    const { attack, cooldown } = this.orders.row(command.type);
    const vessel = this.numberOf(ship);
    // An IEM may land while it is on its way: `careful` has the server refuse it then, with no penalty.
    const ref = this.link.send("vessel.command", { vessel, command, careful: true });
    this.#ledger.spend(this.radar.scene, ship, this.orders.cost(ship, command), ref, now);
    if (this.byTurns) {
      this.#unconfirmed.set(ref, () => {
        this.radar.foresee(ship, command, performance.now());
        if (attack) this.#acted.add(vessel);
      });
      return;
    }
    const scan = command.type === "scan_radar";
    if (command.type === "move" || (scan && !this.awaits(ship))) this.#awaited.set(ship, { since: now, scan });
    const erase = this.radar.foresee(ship, command, now);
    this.#cool(ship, { [command.type]: cooldown }, now);
    for (const old of [...this.#undo.keys()].slice(0, -REFUSABLE)) this.#undo.delete(old);
    this.#undo.set(ref, () => {
      erase();
      this.#cool(ship, { [command.type]: 0 }, now);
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

  async endTurn() {
    const plans = [...this.plans].filter(([ship]) => ship.hp && !ship.frozen);
    const moves = plans.map(([ship, direction]) => ({ vessel: this.numberOf(ship), direction }));
    for (const [ship, direction] of plans) this.radar.foresee(ship, { type: "move", direction }, performance.now());
    this.plans.clear();
    try {
      await this.link.request("turn.end", { moves });
    } catch (error) {
      if (this.phase) this.plans = new Map(plans);
      throw error;
    }
  }
}
