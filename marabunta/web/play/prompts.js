/** The line under the map that says what to do next. */
import { BY_TOUCH, h, refresh, setText } from "../lib/dom.js";
import { lasting } from "../lib/memory.js";
import { button } from "../lib/widgets.js";
import { count } from "../lib/words.js";
import { ORDERS } from "./orders.js";

/** @typedef {import("./helm.js").Helm} Helm */
/** @typedef {import("./dashboard.js").Instrument} Instrument */

const KEYBOARD_LESSONS = {
  scan_radar: "You fly the vessel in the white ring, and see only what radar finds. Press Scan (R).",
  move: "Choose Move (M), then click or tap the map. W A S D fly too.",
  fire: "Choose Torpedo (T) or Laser (L), then click a ◇ contact inside its ring. Contacts grow stale: scan again.",
  switch: "Switch vessel with its number key, or click its card. Each has its own energy.",
};
const TOUCH_LESSONS = {
  scan_radar: "You fly the vessel in the white ring, and see only what radar finds. Tap Scan.",
  move: "Choose Move, then tap the map. Pinch to zoom.",
  fire: "Choose Torpedo or Laser, then tap a ◇ contact inside its ring.",
  switch: "Tap a card below to switch vessel. Each has its own energy.",
};
const LESSONS = BY_TOUCH ? TOUCH_LESSONS : KEYBOARD_LESSONS;

/** In real time: the next thing that a newcomer has not tried. @param {Helm} helm @returns {Instrument} */
export function coach(helm) {
  const element = h("p.prompt", { role: "status" });
  const learnt = new Set(lasting.get("learnt", /** @type {string[]} */ ([])));
  const update = () => {
    if ([...helm.tried].some((deed) => !learnt.has(deed))) {
      for (const deed of helm.tried) learnt.add(deed);
      lasting.set("learnt", [...learnt]);
    }
    const lesson = Object.entries(LESSONS).find(
      ([deed]) => !learnt.has(deed) && (deed !== "switch" || helm.seat.ships.length > 1),
    );
    const advice = lesson?.[1] ?? ORDERS[helm.tool].about(helm.scene.rules);
    element.classList.toggle("lesson", Boolean(lesson));
    setText(element, helm.ship.hp ? advice : "Your fleet is lost for this round.");
  };
  return { element, update };
}

/** @param {Helm} helm */
function turnWords({ seat, ship }) {
  const { turn } = seat.match;
  if (!turn) return "Stand by…";
  if (!seat.phase) return `Waiting for ${turn.player}…`;
  return {
    DEPLOYMENT: `Deploy vessel ${ship.label}: click or tap inside the ring.`,
    REINFORCEMENT: `${count(turn.supplies, "supply", "supplies")} to place. Give vessel ${ship.label}:`,
    OPERATIONS: "Scan, attack once with each vessel, and plan moves.",
  }[seat.phase];
}

/** @param {Helm} helm @returns {Record<Wire.Phase, Child>} */
function turnButtons(helm) {
  const { seat } = helm;
  const { rules } = helm.scene;
  /** @param {string} label @param {() => unknown} action */
  const act = (label, action, kind = "") => button(label, () => helm.try(action), { class: kind });
  const keepFormation = async () => {
    for (const ship of seat.ships.filter((each) => !seat.hasActed(each))) await seat.deploy(ship, ship.at);
  };
  return {
    DEPLOYMENT: act("Keep this formation", keepFormation, "primary"),
    REINFORCEMENT: [
      act(`+${rules.supply_energy} energy`, () => seat.reinforce(helm.ship, "energy", 1)),
      act(`+${rules.supply_hull} hull`, () => seat.reinforce(helm.ship, "hull", 1)),
      act("All as energy", () => seat.reinforce(helm.ship, "energy", seat.match.turn?.supplies ?? 0), "primary"),
    ],
    OPERATIONS: act("End turn", () => seat.endTurn(), "primary"),
  };
}

/** By turns: what the phase asks for. Its buttons stay put, so that no quick click is lost.
 * @param {Helm} helm @returns {Instrument} */
export function turnPrompt(helm) {
  const [words, buttons] = [h("p"), turnButtons(helm)];
  const element = h("div.prompt", { role: "status" });
  const update = () => {
    const { phase } = helm.seat;
    setText(words, turnWords(helm));
    element.classList.toggle("lesson", Boolean(phase));
    refresh(element, phase, () => [words, phase && buttons[phase]]);
  };
  return { element, update };
}
