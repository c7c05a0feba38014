/** How to win, and how to fly: for the match at hand, with its own numbers. */
import { BY_TOUCH, h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { ask, note, table } from "../lib/widgets.js";
import { orderWords } from "./orders.js";

const STEERING = /** @type {const} */ (["use", "fly", "aim", "target", "switch"]);
const LEGEND = /** @type {const} */ (["contact", "resource", "asteroid", "stats"]);

/** @param {Wire.Match} match */
export const goalOf = ({ targetPoints }) =>
  targetPoints ? t("help.beacons", { count: targetPoints }) : t("help.fleets");

/** @param {string} title @param {string[][]} entries a term, and what it means */
const glossary = (title, entries) => [
  h("h3", title),
  h(
    "dl.glossary",
    entries.map(([term, meaning]) => [h("dt", term), h("dd", meaning)]),
  ),
];

/** @param {Wire.Match} match @param {Wire.Rules} rules */
const turnHelp = ({ targetPoints }, { min_supplies, supply_energy, supply_hull }) =>
  glossary(t("help.turns"), [
    ...(targetPoints ? [[t("help.scoringName"), t("help.scoring")]] : []),
    [t("phase.DEPLOYMENT"), t("help.deployment")],
    [t("phase.REINFORCEMENT"), t("help.reinforcement", { min_supplies, supply_energy, supply_hull })],
    [t("phase.OPERATIONS"), t("help.operations")],
    [t("hud.idle"), t("help.idle")],
    [t("help.clockName"), t("help.clock")],
  ]);

/** @param {Wire.You} you */
function controls({ commands, rules }) {
  const orders = commands.map(({ type }) => [
    orderWords(type, "key").toUpperCase(),
    orderWords(type, "label"),
    orderWords(type, "about", rules),
  ]);
  if (BY_TOUCH)
    return [
      glossary(
        t("help.controls"),
        orders.map((words) => words.slice(1)),
      ),
      note(t("help.gestures")),
    ];
  const steering = STEERING.map((name) => [
    t(`steer.${name}.keys`),
    t(`steer.${name}.label`),
    t(`steer.${name}.about`),
  ]);
  const rows = [...orders, ...steering].map(([keys, label, about]) => {
    const caps = keys.split(" ").map((name) => h("kbd", name));
    return [h("span.row.tight", caps), h("b", label), about];
  });
  return table([t("help.key"), t("help.action"), t("help.does")], rows);
}

/** @param {import("./seat.js").Seat} seat */
export function showHelp({ match, you, byTurns }) {
  const legend = LEGEND.map((name) => [t(`legend.${name}.label`), t(`legend.${name}.about`)]);
  return ask(t("help.title"), [
    h("p", goalOf(match), " ", t("help.map")),
    byTurns && turnHelp(match, you.rules),
    controls(you),
    glossary(t("help.legend"), legend),
  ]);
}
