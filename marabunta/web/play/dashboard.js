/** The cockpit's panels: the tools and the fleet. */
import { h, setText, setVariable } from "../lib/dom.js";
import { number, t } from "../lib/language.js";
import { button, meter } from "../lib/widgets.js";
import { statsText } from "../lib/words.js";
import { energyOf } from "../scene/scene.js";
import { orderWords } from "./orders.js";

/** @typedef {import("./helm.js").Helm} Helm */
/** @typedef {{element: HTMLElement, update: () => void}} Instrument */

/** @param {Helm} helm @param {() => void} done gives the keyboard back to the map @returns {Instrument} */
export function toolbar(helm, done) {
  const { seat } = helm;
  const { orders } = seat;
  const { rules } = helm.scene;
  const tools = orders.rows.map(({ type, cost, path, cooldown }) => {
    const [label, key] = [orderWords(type, "label"), orderWords(type, "key")];
    const price = cost ? t(path === "flight" ? "cockpit.upTo" : "cockpit.energy", { cost }) : t("cockpit.free");
    const status = h("small", price);
    const title = orderWords(type, "about", rules);
    const attributes = { class: "tool", title, "aria-label": label, "aria-keyshortcuts": key };
    const content = [h("kbd", key.toUpperCase()), h("b", label), status];
    const control = button(content, () => helm.press(type).then(done), attributes);
    return { type, cost, cooldownMs: cooldown * rules.tick_ms, price, status, control };
  });
  const update = () => {
    const energy = energyOf(helm.scene, helm.ship, performance.now());
    for (const { type, cost, cooldownMs, price, status, control } of tools) {
      const wait = seat.readiness.cooling(helm.ship, type);
      const share = Math.min(1, cost ? energy / cost : 1, wait && cooldownMs ? 1 - wait / cooldownMs : 1);
      if (orders.isAimed(type)) control.ariaPressed = String(type === helm.tool);
      control.classList.toggle("unready", Boolean(seat.objection(helm.ship, orders.sample(type))));
      setText(status, wait ? t("cockpit.readyIn", { seconds: number(wait / 1000, 1) }) : price);
      setVariable(control, "--share", share.toFixed(2));
    }
  };
  return {
    element: h(
      "div.toolbar",
      { role: "group", "aria-label": t("cockpit.commands") },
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
      h("span.gauge", h("span", t("stat.hull")), parts.hull, parts.hp),
      h("span.gauge.energy", h("span", t("vessel.energy")), parts.charge, parts.energy),
    ];
    const choose = () => {
      helm.choose(index);
      done();
    };
    return {
      ...parts,
      card: button(content, choose, { class: "vessel", "aria-label": t("vessel.numbered", { number: index + 1 }) }),
    };
  });
  const update = () => {
    const { seat, scene } = helm;
    cards.forEach(({ card, state, hull, hp, charge, energy }, index) => {
      const ship = seat.ships[index];
      const stored = Math.max(0, energyOf(scene, ship, performance.now()));
      const acted =
        seat.phase &&
        seat.turns.acted.has(ship) &&
        t(seat.phase === "DEPLOYMENT" ? "cockpit.deployed" : "cockpit.attacked");
      const states = [
        ship.frozen && t("vessel.frozen"),
        acted,
        seat.turns.plans.has(ship) && t("cockpit.willMove"),
        seat.autopilot.destinations.has(ship) && t("cockpit.underWay"),
      ].filter(Boolean);
      card.disabled = !ship.hp;
      card.ariaPressed = String(ship === helm.ship);
      setVariable(card, "--team", ship.look.colour);
      setText(state, ship.hp ? states.join(" · ") || statsText(ship.stats) : t("vessel.destroyed"));
      setVariable(hull, "--share", ship.hp / ship.maxHp);
      setVariable(charge, "--share", (stored / scene.rules.max_energy).toFixed(2));
      setText(hp, String(ship.hp));
      setText(energy, String(Math.floor(stored)));
    });
  };
  return {
    element: h(
      "div.fleet",
      { role: "group", "aria-label": t("fleet.title") },
      cards.map(({ card }) => card),
    ),
    update,
  };
}
