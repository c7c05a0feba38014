/** The cockpit's panels: the tools, the fleet and the help. */
import { BY_TOUCH, h, setText, setVariable } from "../lib/dom.js";
import { ask, button, meter, note, table } from "../lib/widgets.js";
import { energyOf } from "../scene/scene.js";
import { costOf, isAimed, ORDERS, sample } from "./orders.js";

/** @typedef {import("./helm.js").Helm} Helm */
/** @typedef {{element: HTMLElement, update: () => void}} Instrument */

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
  if (!BY_TOUCH) return ask("How to fly", [intro, table(["Key", "Action", "What it does"], [...orders, ...steering])]);
  const gestures = note("Choose a tool, then tap the map to use it. Drag to aim without firing, and pinch to zoom.");
  const tools = orders.map(([, ...words]) => words);
  return ask("How to fly", [intro, gestures, table(["Tool", "What it does"], tools)]);
}
