/** The controls that set a tournament going, and its pace. */
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { select } from "../lib/widgets.js";
import { admin, rowButton } from "./client.js";

/** @type {Api.TournamentSummary["hold"][]} */
const HOLDS = ["off", "next", "every"];

/** @param {string} chosen @param {(hold: string) => unknown} [change] */
export const holdMenu = (chosen, change) =>
  select(
    HOLDS.map((hold) => [hold, t(`pace.hold.${hold}`)]),
    chosen,
    change,
  );

/** @param {number} value */
export const breakInput = (value) =>
  h("input", { type: "number", min: 0, max: 86_400, step: "any", value, required: true });

/**
 * Each keeps its place, so that a second click never lands on its opposite.
 * @param {Api.TournamentSummary} tournament @param {() => Promise<void>} reload
 */
export function runButtons({ name, state, waiting }, reload) {
  /** @param {string} verb */
  const order = (verb) => () => admin.post(`tournaments/${verb}`, { name }).then(reload);
  const running = state === "running";
  const next = running ? "go" : state === "created" ? "start" : "resume";
  const ready = !running || waiting === "break" || waiting === "held";
  return (
    state !== "finished" && [
      rowButton(t(`console.verb.${next}`), name, order(running ? "go" : "start"), {
        disabled: !ready,
        class: ready && "primary",
      }),
      rowButton(t("console.verb.pause"), name, order("pause"), { disabled: !running }),
    ]
  );
}
