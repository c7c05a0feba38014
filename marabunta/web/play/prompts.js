/** The line under the map that says what to do next. */
import { BY_TOUCH, h, refresh, setText } from "../lib/dom.js";
import { isPhrase, t } from "../lib/language.js";
import { lasting } from "../lib/memory.js";
import { ask, button, note } from "../lib/widgets.js";
import { orderWords } from "./orders.js";
import { spreadEnergy, wasteOf } from "./supplies.js";

/** @typedef {import("./helm.js").Helm} Helm */
/** @typedef {import("./dashboard.js").Instrument} Instrument */
/** @typedef {"scan_radar" | "move" | "beacon" | "attack" | "switch" | "plan" | "end"} Deed */

/** Gives the first of these lessons that the user has never carried out, if any is left.
 * @param {Helm} helm @param {Deed[]} deeds */
function tutor(helm, deeds) {
  const learnt = new Set(lasting.get("learnt", /** @type {string[]} */ ([])));
  return () => {
    if ([...helm.tried].some((deed) => !learnt.has(deed))) {
      for (const deed of helm.tried) learnt.add(deed);
      lasting.set("learnt", [...learnt]);
    }
    const deed = deeds.find((each) => !learnt.has(each));
    const forTouch = `touch.${deed}`;
    return deed && (BY_TOUCH && isPhrase(forTouch) ? t(forTouch) : t(`lesson.${deed}`));
  };
}

/** The warning for a vessel that is about to be under its own mine as that arms. @param {Helm} helm */
function mineWarning({ seat }) {
  const ship = seat.ships.find((each) => seat.radar.isOnOwnMine(each) && !seat.turns.plans.has(each));
  return ship && t("warn.onMine", { vessel: ship.label });
}

/** In real time: the next thing that a newcomer has not tried. @param {Helm} helm @returns {Instrument} */
export function coach(helm) {
  const element = h("p.prompt", { role: "status" });
  const { match, ships } = helm.seat;
  /** @type {(Deed | false)[]} */
  const deeds = ["scan_radar", "move", match.targetPoints !== null && "beacon", "attack", ships.length > 1 && "switch"];
  const nextLesson = tutor(
    helm,
    deeds.filter((deed) => deed !== false),
  );
  const update = () => {
    const { ship, scene, tool } = helm;
    if (scene.beacons.some(({ holder }) => holder === ship.team)) helm.tried.add("beacon");
    const lesson = mineWarning(helm) ?? nextLesson();
    element.classList.toggle("lesson", Boolean(lesson));
    setText(element, ship.hp ? (lesson ?? orderWords(tool, "about", scene.rules)) : t("prompt.lostRound"));
  };
  return { element, update };
}

/** @param {Helm} helm @param {string | undefined} lesson */
function turnWords(helm, lesson) {
  const { seat, ship } = helm;
  const { turn } = seat.match;
  if (!turn) return t("banner.standBy");
  if (!seat.phase) return t("prompt.waiting", { player: turn.player });
  return {
    DEPLOYMENT: t("prompt.deploy", { vessel: ship.label }),
    REINFORCEMENT: t("prompt.supplies", { count: turn.supplies, vessel: ship.label }),
    OPERATIONS: mineWarning(helm) ?? lesson ?? t("prompt.operations"),
  }[seat.phase];
}

/** The buttons that place supplies. Each says what it would waste. @param {Helm} helm */
function supplyButtons(helm) {
  const { seat } = helm;
  const { rules } = helm.scene;
  const spread = () => spreadEnergy(seat.ships, seat.match.turn?.supplies ?? 0, rules);
  const allAsEnergy = () =>
    Promise.all([...spread().shares].map(([ship, amount]) => seat.turns.reinforce(ship, "energy", amount)));
  const choices = [
    .../** @type {const} */ (["energy", "hull"]).map((kind) => ({
      label: t(`prompt.${kind}`, { amount: rules[`supply_${kind}`] }),
      place: () => seat.turns.reinforce(helm.ship, kind, 1),
      waste: () => wasteOf(helm.ship, kind, rules),
      otherwise: t("prompt.fits"),
    })),
    { label: t("prompt.allEnergy"), place: allAsEnergy, waste: () => spread().waste, otherwise: t("prompt.spread") },
  ].map((choice) => ({ ...choice, remark: h("small") }));
  const buttons = choices.map(({ label, place, remark }) =>
    button([label, remark], () => helm.try(place), { class: "supply", "aria-label": label }),
  );
  const update = () => {
    for (const { waste, remark, otherwise } of choices) {
      const amount = Math.round(waste());
      setText(remark, amount ? t("prompt.wasted", { amount }) : otherwise);
      remark.classList.toggle("danger", amount > 0);
    }
  };
  return { buttons, update };
}

/** By turns: what the phase asks for. End turn has a place of its own, where no other button ever stands.
 * @param {Helm} helm @returns {Instrument} */
export function turnPrompt(helm) {
  const { seat } = helm;
  const nextLesson = tutor(helm, ["scan_radar", "plan", "end"]);
  const keepFormation = async () => {
    for (const ship of seat.ships.filter((each) => !seat.turns.acted.has(each))) await seat.turns.deploy(ship, ship.at);
  };
  const endTurn = async () => {
    const warning = mineWarning(helm);
    if (warning && !(await ask(t("warn.endAnyway"), note(warning), t("prompt.end")))) return;
    await seat.turns.end();
    helm.tried.add("end");
  };
  const supplies = supplyButtons(helm);
  const choices = {
    DEPLOYMENT: button(t("prompt.keep"), () => helm.try(keepFormation), { class: "primary" }),
    REINFORCEMENT: supplies.buttons,
    OPERATIONS: null,
  };
  const [words, actions] = [h("p", { role: "status" }), h("div.row.tight.centre")];
  const end = button(t("prompt.end"), () => helm.try(endTurn), { class: "primary" });
  const element = h("div.prompt.phased", h("div.row.centre", words, actions), end);
  const update = () => {
    const { phase, turns } = seat;
    if (turns.plans.size) helm.tried.add("plan");
    setText(words, turnWords(helm, nextLesson()));
    element.classList.toggle("lesson", Boolean(phase));
    end.disabled = phase !== "OPERATIONS";
    refresh(actions, phase, () => phase && choices[phase]);
    supplies.update();
  };
  return { element, update };
}
