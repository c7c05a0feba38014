/** The commands as the cockpit offers them: their names, keys, costs and ranges. */
import { length } from "../scene/torus.js";

/** @typedef {Wire.Command["type"]} Order */

/** @type {Order[]} */
export const ATTACKS = ["fire_torpedo", "fire_laser", "fire_iem", "autodestruction"];

/** @type {Record<Order, {label: string, key: string, about: (rules: Wire.Rules) => string}>} */
export const ORDERS = {
  move: { label: "Move", key: "m", about: () => "Fly in a straight line. An asteroid on the way is fatal." },
  fire_torpedo: {
    label: "Torpedo",
    key: "t",
    about: (rules) => `${rules.torpedo_damage} damage. Cheap, but it takes time to arrive.`,
  },
  fire_laser: {
    label: "Laser",
    key: "l",
    about: (rules) => `${rules.laser_damage} damage at once, to the first thing in line.`,
  },
  fire_iem: { label: "IEM", key: "i", about: () => "A pulse that freezes every vessel in line, your own too." },
  scan_radar: {
    label: "Scan",
    key: "r",
    about: () => "Shows what is in radar range now. It does not tell friend from foe.",
  },
  drop_mine: {
    label: "Mine",
    key: "n",
    about: (rules) => `${rules.blast_damage} damage within ${rules.blast_radius} cells. Leave before it arms.`,
  },
  broadcast: {
    label: "Radio",
    key: "b",
    about: () => "Sends a few words to nearby vessels, and gives your position away.",
  },
  autodestruction: {
    label: "Detonate",
    key: "x",
    about: (rules) => `Destroys this vessel, for ${rules.blast_damage} damage within ${rules.blast_radius} cells.`,
  },
};

/** @param {Order} order @returns {order is Wire.AimedCommand["type"]} */
export const isAimed = (order) => order === "move" || order.startsWith("fire_");

/** @param {Wire.Rules} rules @param {Ship} ship @param {Wire.Command} command */
export function costOf(rules, ship, command) {
  if (command.type === "move") return (rules.move_cost * length(command.direction)) / rangeOf(rules, ship, "move");
  if (command.type === "broadcast") return command.anonymous ? rules.anonymous_broadcast_cost : rules.broadcast_cost;
  const { torpedo_cost, laser_cost, iem_cost, scan_cost, mine_cost } = rules;
  const costs = {
    fire_torpedo: torpedo_cost,
    fire_laser: laser_cost,
    fire_iem: iem_cost,
    scan_radar: scan_cost,
    drop_mine: mine_cost,
    autodestruction: 0,
  };
  return costs[command.type];
}

/** @param {Wire.Rules} rules @param {Ship} ship @param {Wire.AimedCommand["type"]} order */
export function rangeOf(rules, { stats: [, attack, speed] }, order) {
  if (order === "move") return rules.move_range[speed];
  return { fire_torpedo: rules.torpedo_range, fire_laser: rules.laser_range, fire_iem: rules.iem_range }[order][attack];
}

/** The cheapest command of a kind, to ask whether any could be sent. @param {Order} type @returns {Wire.Command} */
export function sample(type) {
  if (isAimed(type)) return { type, direction: [1] };
  return type === "broadcast" ? { type, message: "", anonymous: false } : { type };
}
