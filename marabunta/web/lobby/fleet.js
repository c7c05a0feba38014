/** The fleet editor, and the fleet that the user last made for each mode. */
import { h, refresh } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { lasting } from "../lib/memory.js";
import { button, meter } from "../lib/widgets.js";
import { STATS } from "../lib/words.js";
import { orderWords } from "../play/orders.js";

const MAX_STAT = 9;

/** What a level of a stat gives. @param {Wire.Mode} mode @param {number} stat @param {number} level */
function gain({ rules, commands }, stat, level) {
  if (STATS[stat] === "hull") return t("fleet.hitPoints", { count: rules.hit_points[level] });
  if (STATS[stat] === "radar") return t("fleet.sees", { count: rules.radar_range[level] });
  const ranges = commands.flatMap((row) =>
    row.stat === stat && row.ranges ? `${orderWords(row.type, "label")}\u00a0${row.ranges[level]}` : [],
  );
  return t("fleet.ranges", { ranges: ranges.join(", ") });
}

/** @param {Wire.Stats[]} fleet */
const pointsOf = (fleet) => fleet.flat().reduce((sum, level) => sum + level, 0);

/** The mode's default stands in for a fleet that its rules no longer allow. @param {Wire.Mode} mode */
export function savedFleet({ name, fleet, rules }) {
  const saved = lasting.get(`fleet.${name}`, fleet);
  return saved.length <= rules.fleet_vessels && pointsOf(saved) <= rules.fleet_points ? saved : fleet;
}

/**
 * While the user waits in a room of this mode, it is the fleet in that room that is edited, from whichever view.
 * @param {import("../play/session.js").Session} session @param {Wire.Mode} mode
 */
export function fleetEditor({ seat, link }, mode) {
  const { rules } = mode;
  const editor = h("div.stack");
  const seated = seat?.match.state === "MATCH_STARTING" && seat.match.mode === mode.name;
  let accepted = seated && seat.you.vessels.length ? seat.you.vessels.map(({ stats }) => stats) : savedFleet(mode);
  let fleet = accepted;

  /** An edit shows at once, so that the next one builds on it however slow the link. @param {Wire.Stats[]} wanted */
  async function adopt(wanted) {
    fleet = wanted;
    refresh(editor, fleet, build);
    try {
      if (seated) await link.request("match.setFleet", { fleet: wanted });
      accepted = wanted;
      lasting.set(`fleet.${mode.name}`, wanted);
    } finally {
      if (fleet === wanted) fleet = accepted;
      refresh(editor, fleet, build);
    }
  }

  /** @param {Child} label @param {string} name @param {Wire.Stats[] | false} outcome false where it isn't allowed */
  function change(label, name, outcome) {
    // A disabled button would drop the keyboard's focus as the budget runs out.
    return button(label, () => outcome && adopt(outcome), { "aria-label": name, "aria-disabled": !outcome && "true" });
  }

  /** @param {Wire.Stats} stats @param {number} index */
  function card(stats, index) {
    const number = index + 1;
    const rows = stats.map((level, stat) => {
      const name = t(`stat.${STATS[stat]}`);
      const at = (/** @type {number} */ value) => fleet.with(index, stats.with(stat, value));
      const subject = { stat: name.toLowerCase(), number };
      const next = level < MAX_STAT && h("small.next", t("fleet.next", { gain: gain(mode, stat, level + 1) }));
      return h(
        "div.stat",
        h("div", h("b", name), h("small", gain(mode, stat, level)), next),
        change("−", t("fleet.lower", subject), level > 0 && at(level - 1)),
        h("output", level),
        change(
          "+",
          t("fleet.raise", subject),
          level < MAX_STAT && pointsOf(fleet) < rules.fleet_points && at(level + 1),
        ),
      );
    });
    const remove = change(
      t("room.remove"),
      t("fleet.remove", { number }),
      fleet.length > 1 && fleet.toSpliced(index, 1),
    );
    return h("li.blueprint", h("div.row.spread", h("h3", t("vessel.numbered", { number })), remove), rows);
  }

  function build() {
    const [spent, points] = [pointsOf(fleet), rules.fleet_points];
    const budget = h("div.gauge.budget", meter(spent / points), h("b", t("fleet.budget", { spent, points })));
    const add = change(t("fleet.add"), t("fleet.add"), fleet.length < rules.fleet_vessels && [...fleet, [0, 0, 0, 0]]);
    const reset = change(t("fleet.reset"), t("fleet.reset"), mode.fleet);
    return [h("div.row.purse", budget, add, reset), h("ol.tiles", fleet.map(card))];
  }

  refresh(editor, fleet, build);
  return editor;
}
