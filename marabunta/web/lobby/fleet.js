/** The fleet editor, and the fleet that the user last made for each mode. */
import { h, refresh } from "../lib/dom.js";
import { lasting } from "../lib/memory.js";
import { button, meter } from "../lib/widgets.js";

const MAX_STAT = 9;

/** @type {{name: string, buys: (rules: Wire.Rules, level: number) => string}[]} */
const STATS = [
  { name: "Hull", buys: (rules, level) => `${rules.hit_points[level]} hit points` },
  {
    name: "Attack",
    buys: (rules, level) =>
      `torpedo ${rules.torpedo_range[level]}, laser ${rules.laser_range[level]}, IEM ${rules.iem_range[level]}`,
  },
  { name: "Speed", buys: (rules, level) => `moves up to ${rules.move_range[level]}` },
  { name: "Radar", buys: (rules, level) => `sees within ${rules.radar_range[level]}` },
];

/** @param {Wire.Stats[]} fleet */
const pointsOf = (fleet) => fleet.flat().reduce((sum, level) => sum + level, 0);

/** The mode's default stands in for a fleet that its rules no longer allow. @param {Wire.Mode} mode */
export function savedFleet({ name, fleet, rules }) {
  const saved = lasting.get(`fleet.${name}`, fleet);
  return saved.length <= rules.fleet_vessels && pointsOf(saved) <= rules.fleet_points ? saved : fleet;
}

/** @param {Wire.Mode} mode @param {Wire.Stats[]} fleet @param {(fleet: Wire.Stats[]) => unknown} [apply] may refuse a change */
export function fleetEditor(mode, fleet, apply) {
  const { rules } = mode;
  const editor = h("div.stack");

  /** @param {Child} label @param {string} name @param {Wire.Stats[] | false} outcome false where it isn't allowed */
  function change(label, name, outcome) {
    const act = async () => {
      if (!outcome) return;
      await apply?.(outcome);
      lasting.set(`fleet.${mode.name}`, outcome);
      fleet = outcome;
      refresh(editor, fleet, build);
    };
    // A disabled button would drop the keyboard's focus as the budget runs out.
    return button(label, act, { "aria-label": name, "aria-disabled": !outcome && "true" });
  }

  /** @param {Wire.Stats} stats @param {number} index */
  function card(stats, index) {
    const rows = STATS.map(({ name, buys }, stat) => {
      const level = stats[stat];
      const at = (/** @type {number} */ value) => fleet.with(index, stats.with(stat, value));
      const subject = `${name.toLowerCase()} of vessel ${index + 1}`;
      return h(
        "div.stat",
        h(
          "div",
          h("b", name),
          h("small", buys(rules, level)),
          level < MAX_STAT && h("small.next", `next: ${buys(rules, level + 1)}`),
        ),
        change("−", `Lower ${subject}`, level > 0 && at(level - 1)),
        h("output", level),
        change("+", `Raise ${subject}`, level < MAX_STAT && pointsOf(fleet) < rules.fleet_points && at(level + 1)),
      );
    });
    const remove = change("Remove", `Remove vessel ${index + 1}`, fleet.length > 1 && fleet.toSpliced(index, 1));
    return h("li.blueprint", h("div.row.spread", h("h3", `Vessel ${index + 1}`), remove), rows);
  }

  function build() {
    const spent = pointsOf(fleet);
    const budget = h(
      "div.gauge.budget",
      meter(spent / rules.fleet_points),
      h("b", `${spent} of ${rules.fleet_points} points`),
    );
    const add = change("Add a vessel", "Add a vessel", fleet.length < rules.fleet_vessels && [...fleet, [0, 0, 0, 0]]);
    return [h("div.row.purse", budget, add, change("Reset", "Reset", mode.fleet)), h("ol.tiles", fleet.map(card))];
  }

  refresh(editor, fleet, build);
  return editor;
}
