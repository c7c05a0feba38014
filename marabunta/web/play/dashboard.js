/** The cockpit's panels: the tools, the fleet, the turn's actions and the coach. */
import { h, refresh, setText, setVariable } from "../lib/dom.js";
import { lasting } from "../lib/memory.js";
import { ask, button, meter, note, table } from "../lib/widgets.js";
import { count } from "../lib/words.js";
import { energyOf } from "../scene/scene.js";
import { costOf, isAimed, ORDERS, sample } from "./orders.js";

/** @typedef {import("./helm.js").Helm} Helm */
/** @typedef {{element: HTMLElement, update: () => void}} Instrument */

const LESSONS = {
  scan_radar: "You fly the vessel in the white ring, and see only what radar finds. Press Scan (R).",
  move: "Choose Move (M), then click or tap the map. W A S D fly too.",
  fire: "Choose Torpedo (T) or Laser (L), then click a ◇ contact inside its ring. Contacts grow stale: scan again.",
  switch: "Switch vessel with its number key, or click its card. Each has its own energy.",
};

/** @param {Helm} helm @param {() => void} done gives the keyboard back to the map @returns {Instrument} */
export function toolbar(helm, done) {
  const { rules } = helm.scene;
  const tools = /** @type {import("./orders.js").Order[]} */ (Object.keys(ORDERS)).map((order) => {
    const { label, key, about } = ORDERS[order];
    const cost = order === "move" ? rules.move_cost : costOf(rules, helm.ship, sample(order));
    const price = cost ? `${order === "move" ? "≤ " : ""}${cost} energy` : "free";
    const press = () => helm.press(order).then(done);
    const attributes = { class: "tool", title: about(rules), "aria-label": label, "aria-keyshortcuts": key };
    return {
      order,
      cost,
      control: button([h("kbd", key.toUpperCase()), h("b", label), h("small", price)], press, attributes),
    };
  });
  const update = () => {
    const energy = energyOf(helm.scene, helm.ship, performance.now());
    for (const { order, cost, control } of tools) {
      if (isAimed(order)) control.ariaPressed = String(order === helm.tool);
      control.classList.toggle("unready", Boolean(helm.seat.objection(helm.ship, sample(order))));
      setVariable(control, "--share", cost ? Math.min(1, energy / cost).toFixed(2) : 1);
    }
  };
  return {
    element: h(
      "div.toolbar",
      { role: "group", "aria-label": "Commands" },
      tools.map(({ control }) => control),
    ),
    update,
  };
}

/** @param {Helm} helm @param {() => void} done @returns {Instrument} */
export function fleetCards(helm, done) {
  const cards = helm.seat.ships.map((_, index) => {
    const parts = { state: h("small"), hull: meter(1), hp: h("b.hp"), charge: meter(1), energy: h("b.charge") };
    const content = [
      h("span.row.tight", h("kbd", index + 1), parts.state),
      h("span.gauge", h("span", "Hull"), parts.hull, parts.hp),
      h("span.gauge.energy", h("span", "Energy"), parts.charge, parts.energy),
    ];
    const choose = () => {
      helm.choose(index);
      done();
    };
    return { ...parts, card: button(content, choose, { class: "vessel", "aria-label": `Vessel ${index + 1}` }) };
  });
  const update = () => {
    const { seat, scene } = helm;
    cards.forEach(({ card, state, hull, hp, charge, energy }, index) => {
      const ship = seat.ships[index];
      const stored = Math.max(0, energyOf(scene, ship, performance.now()));
      const acted = seat.phase && seat.hasActed(ship) && (seat.phase === "DEPLOYMENT" ? "deployed" : "attacked");
      const states = [ship.frozen && "frozen", acted, seat.plans.has(ship) && "will move"].filter(Boolean);
      const stats = ship.stats.map((value, stat) => "HASR"[stat] + value).join(" ");
      card.disabled = !ship.hp;
      card.ariaPressed = String(ship === helm.ship);
      setVariable(card, "--team", ship.look.colour);
      setText(state, ship.hp ? states.join(" · ") || stats : "destroyed");
      setVariable(hull, "--share", ship.hp / ship.maxHp);
      setVariable(charge, "--share", (stored / scene.rules.max_energy).toFixed(2));
      setText(hp, String(ship.hp));
      setText(energy, String(Math.floor(stored)));
    });
  };
  return {
    element: h(
      "div.fleet",
      { role: "group", "aria-label": "Fleet" },
      cards.map(({ card }) => card),
    ),
    update,
  };
}

/** @param {Helm} helm @returns {Child} */
function turnActions(helm) {
  const { seat } = helm;
  const { rules } = helm.scene;
  const supplies = seat.match.turn?.supplies ?? 0;
  /** @param {string} label @param {() => unknown} action */
  const act = (label, action, kind = "") => button(label, () => helm.try(action), { class: kind });
  const keepFormation = async () => {
    for (const ship of seat.ships.filter((each) => !seat.hasActed(each))) await seat.deploy(ship, ship.at);
  };
  switch (seat.phase) {
    case "DEPLOYMENT":
      return [
        h("p", `Deploy vessel ${helm.ship.label}: click inside the ring.`),
        act("Keep this formation", keepFormation, "primary"),
      ];
    case "REINFORCEMENT":
      return [
        h("p", `${count(supplies, "supply", "supplies")} to place. Give vessel ${helm.ship.label}:`),
        act(`+${rules.supply_energy} energy`, () => seat.reinforce(helm.ship, "energy", 1)),
        act(`+${rules.supply_hull} hull`, () => seat.reinforce(helm.ship, "hull", 1)),
        act("All as energy", () => seat.reinforce(helm.ship, "energy", supplies), "primary"),
      ];
    case "OPERATIONS":
      return [
        h("p", "Scan, attack once with each vessel, and plan moves."),
        act("End turn", () => seat.endTurn(), "primary"),
      ];
    default:
      return h("p", seat.match.turn ? `Waiting for ${seat.match.turn.player}…` : "Stand by…");
  }
}

/** What to do next: the turn's actions, or else the next thing that a newcomer has not tried.
 * @param {Helm} helm @param {boolean} byTurns @returns {Instrument} */
export function prompter(helm, byTurns) {
  const element = h("div.prompt", { role: "status" });
  const learnt = new Set(lasting.get("learnt", /** @type {string[]} */ ([])));
  const update = () => {
    const { seat, ship } = helm;
    if (byTurns) {
      const { turn } = seat.match;
      element.classList.toggle("lesson", Boolean(seat.phase));
      return refresh(element, [seat.phase, turn?.supplies, turn?.player, ship.label], () => turnActions(helm));
    }
    if ([...helm.tried].some((deed) => !learnt.has(deed))) {
      for (const deed of helm.tried) learnt.add(deed);
      lasting.set("learnt", [...learnt]);
    }
    const lesson = Object.entries(LESSONS).find(
      ([deed]) => !learnt.has(deed) && (deed !== "switch" || seat.ships.length > 1),
    );
    const text = ship.hp
      ? (lesson?.[1] ?? ORDERS[helm.tool].about(helm.scene.rules))
      : "Your fleet is lost for this round.";
    element.classList.toggle("lesson", Boolean(lesson));
    refresh(element, text, () => h("p", text));
  };
  return { element, update };
}

/** @param {Wire.Rules} rules */
export function showHelp(rules) {
  const keys = (/** @type {string} */ names) =>
    h(
      "span.row.tight",
      names.split(" ").map((name) => h("kbd", name)),
    );
  const orders = Object.values(ORDERS).map(({ label, key, about }) => [
    keys(key.toUpperCase()),
    h("b", label),
    about(rules),
  ]);
  const steering = [
    [keys("Enter"), h("b", "Use"), "Use the chosen tool, as a click or a tap does. A right click always moves."],
    [keys("W A S D"), h("b", "Fly"), "Three cells at a time, or one with Shift."],
    [keys("← ↑ ↓ →"), h("b", "Aim"), "One cell at a time, or five with Shift."],
    [keys("C"), h("b", "Target"), "Lock on to the next contact."],
    [keys("1 … 9"), h("b", "Switch"), "Take the helm of another vessel."],
  ];
  const intro = note("Destroy every rival vessel. The map’s edges meet, and it shows only what your radar has found.");
  return ask("How to fly", [intro, table(["Key", "Action", "What it does"], [...orders, ...steering])]);
}
