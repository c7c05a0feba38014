/** The server's table of commands, as the cockpit reads it. All that the page adds to a command is its words. */
import { t } from "../lib/language.js";
import { length } from "../scene/torus.js";

/** @typedef {Wire.Command["type"]} Order */

/** @param {string} order @param {"label" | "key" | "about"} part @param {Wire.Rules} [rules] which `about` quotes */
export function orderWords(order, part, rules) {
  const numbers = /** @type {Record<string, number>} */ (/** @type {unknown} */ (rules));
  return t(`order.${/** @type {Order} */ (order)}.${part}`, numbers);
}

export class Orders {
  #rules;

  /** @param {Wire.You} you */
  constructor({ commands, rules }) {
    this.rows = /** @type {(Wire.CommandView & {type: Order})[]} */ (commands);
    this.#rules = rules;
  }

  /** @param {Order} order */
  row(order) {
    return this.rows[this.rows.findIndex(({ type }) => type === order)];
  }

  /** @param {Order} order @returns {order is Wire.AimedCommand["type"]} */
  isAimed(order) {
    return this.row(order).path !== null;
  }

  /** @param {Ship} ship @param {Order} order */
  range(ship, order) {
    const { ranges, stat } = this.row(order);
    return ranges?.[ship.stats[stat]] ?? 0;
  }

  /** @param {Ship} ship @param {Wire.Command} command */
  cost(ship, command) {
    const { cost, path } = this.row(command.type);
    if (path === "flight" && "direction" in command)
      return (cost * length(command.direction)) / this.range(ship, command.type);
    return command.type === "broadcast" && command.anonymous ? this.#rules.anonymous_broadcast_cost : cost;
  }

  /** The cheapest command of a kind, to ask whether any could be sent. @param {Order} type @returns {Wire.Command} */
  sample(type) {
    if (this.isAimed(type)) return { type, direction: [1] };
    return type === "broadcast" ? { type, message: "" } : { type };
  }
}
