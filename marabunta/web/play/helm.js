/** What the user has in hand (a vessel, a tool, an aim) and what their input does with it. */
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { ask, checkbox, field, note, reasonOf } from "../lib/widgets.js";
import { along, distance, length, offset, within } from "../scene/torus.js";
import { orderWords } from "./orders.js";

/** @typedef {import("./orders.js").Order} Order */

export class Helm {
  /** @type {Wire.AimedCommand["type"]} */
  tool = "move";
  /** The offset from the vessel that the user points at. @type {Wire.Cell | null} */
  cursor = null;
  /** A contact that the aim follows, in place of the cursor. @type {Contact | undefined} */
  lock;
  /** What the user has done so far, for the coach. @type {Set<string>} */
  tried = new Set();
  #index = 0;

  /** @param {import("./seat.js").Seat} seat */
  constructor(seat) {
    this.seat = seat;
  }

  /** The chosen vessel, or the next one when it is destroyed. */
  get ship() {
    const { ships } = this.seat;
    if (!ships[this.#index]?.hp)
      this.#index = Math.max(
        0,
        ships.findIndex(({ hp }) => hp),
      );
    return ships[this.#index];
  }

  get scene() {
    return this.seat.radar.scene;
  }

  get #firstWeapon() {
    const weapon = this.seat.orders.rows.find(({ attack, path }) => attack && path)?.type;
    return weapon && this.seat.orders.isAimed(weapon) ? weapon : this.tool;
  }

  /** Where the tool would go now. By turns, a move is cut to what the vessel can fly. @param {Wire.AimedCommand["type"]} [tool] */
  aim(tool = this.tool) {
    const { ship, scene } = this;
    if (this.lock && !scene.contacts.includes(this.lock)) {
      // A scan replaces its contacts with new ones.
      const { at } = this.lock;
      this.lock = scene.contacts.find((contact) => !distance(contact.at, at, scene.size));
    }
    const way = this.lock ? offset(ship.at, this.lock.at, scene.size) : this.cursor;
    const moving = tool === "move" && this.seat.byTurns && this.seat.phase !== "DEPLOYMENT";
    return way && moving ? within(way, this.seat.orders.range(ship, tool)) : way;
  }

  /** @param {number} index */
  choose(index) {
    if (!this.seat.ships[index]?.hp) return;
    if (index !== this.#index) this.tried.add("switch");
    this.#index = index;
  }

  /** @param {Wire.Cell} way */
  nudge(way) {
    this.cursor = along(this.aim() ?? way.map(() => 0), way);
    this.lock = undefined;
  }

  /** Lock on to the next enemy on the radar, nearest first. */
  cycleTarget() {
    const { ship, scene } = this;
    const away = (/** @type {Contact} */ { at }) => distance(ship.at, at, scene.size);
    const targets = scene.contacts.filter(({ what }) => what === "vessel").sort((a, b) => away(a) - away(b));
    this.lock = targets[(targets.indexOf(/** @type {Contact} */ (this.lock)) + 1) % targets.length];
    if (!this.lock) this.#warn(t("warn.noTarget"));
    else if (this.tool === "move") this.tool = this.#firstWeapon;
  }

  /** Use a tool on the aim. @param {Wire.AimedCommand["type"]} [tool] */
  use(tool = this.tool) {
    const way = this.aim(tool);
    if (!way) this.#warn(t("warn.noAim"));
    else if (this.seat.phase === "DEPLOYMENT") this.try(() => this.#deploy(way));
    else if (tool === "move") this.move(way);
    else this.send({ type: tool, direction: way });
  }

  /** A move that can't be made in one go, or not just yet, is left to the autopilot. @param {Wire.Cell} way */
  move(way) {
    const { ship, seat } = this;
    const { destinations } = seat.autopilot;
    const range = seat.orders.range(ship, "move");
    const stopped = destinations.delete(ship);
    if (!length(way) && (seat.turns.plans.delete(ship) || stopped)) return;
    const notYet = seat.readiness.awaits(ship) || seat.readiness.cooling(ship, "move");
    if (!seat.byTurns && (length(way) > range || notYet || this.#needsDetour(way))) {
      destinations.set(ship, along(ship.at, way));
      this.tried.add("move");
      return;
    }
    this.send({ type: "move", direction: within(way, range) });
  }

  /** Whether something short of a move's end bars it, and there is a way round. @param {Wire.Cell} direction */
  #needsDetour(direction) {
    const { ship, seat } = this;
    const { way, harmful } = seat.course(ship, { type: "move", direction });
    return harmful && length(way) < length(direction) && Boolean(seat.autopilot.firstLeg(ship, direction));
  }

  /** Pick up an aimed tool, or carry out any other order. @param {Order} order */
  async press(order) {
    const { ship, scene } = this;
    if (this.seat.orders.isAimed(order)) this.tool = order;
    else if (order === "broadcast") await this.#radio();
    else if (order !== "autodestruction") this.send({ type: order });
    else {
      const [title, about] = [t("cockpit.detonate", { vessel: ship.label }), orderWords(order, "about", scene.rules)];
      if (await ask(title, note(about), orderWords(order, "label"))) this.send({ type: order }, ship);
    }
  }

  /** @param {Wire.Command} command */
  send(command, ship = this.ship) {
    this.try(() => {
      this.seat.command(ship, command);
      this.tried.add(this.seat.orders.row(command.type).attack ? "attack" : command.type);
    });
  }

  /** Show a failure over the map, where the user is looking. @param {() => unknown} action */
  async try(action) {
    try {
      await action();
    } catch (error) {
      this.#warn(reasonOf(error));
    }
  }

  /** @param {string} text */
  #warn(text) {
    this.seat.log.flash(text);
  }

  /** @param {Wire.Cell} way */
  async #deploy(way) {
    const { seat, ship, scene } = this;
    const position = offset(
      scene.size.map(() => 0),
      along(ship.at, way),
      scene.size,
    );
    const { zone } = seat.you;
    if (zone && distance(zone.centre, position, scene.size) > zone.radius) return this.#warn(t("refusal.outside_zone"));
    await seat.turns.deploy(ship, position);
    this.choose(seat.ships.findIndex((other) => !seat.turns.acted.has(other)));
  }

  async #radio() {
    const { rules } = this.scene;
    const text = h("input", { required: true, maxlength: rules.broadcast_length });
    let anonymous = false;
    const secretly = checkbox(t("cockpit.anonymous", { cost: rules.anonymous_broadcast_cost }), false, (on) => {
      anonymous = on;
    });
    if (await ask(orderWords("broadcast", "label"), [field(t("cockpit.message"), text), secretly], t("cockpit.send")))
      this.send({ type: "broadcast", message: text.value, anonymous });
  }
}
