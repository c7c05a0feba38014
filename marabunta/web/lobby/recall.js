/** The way to the seat that the user has, or to the official game that waits for them. */
import { h, refresh } from "../lib/dom.js";
import { button } from "../lib/widgets.js";
import { matchTitle } from "../lib/words.js";
import { enter } from "./enter.js";

/** @param {import("../play/session.js").Session} session @param {AbortSignal} signal */
export function recall(session, signal) {
  const banner = h("div.panel.row.spread.recall");
  session.follow(signal, () => {
    const held = session.seat?.active ? session.seat.match : undefined;
    const awaiting = session.lobby.rooms.find(
      ({ state, awaited }) => state === "MATCH_STARTING" && awaited.includes(session.name),
    );
    refresh(banner, [held?.id, awaiting && matchTitle(awaiting)], () => {
      if (held)
        return [
          h("b", `You have a seat: ${matchTitle(held)}.`),
          h("a.button.primary", { href: "#play" }, "Return to it"),
        ];
      if (!awaiting) return null;
      // A quick match leads to the team's own game if that is open, and else to the bench.
      const sit = () => enter(session, "match.quick", session.mode(awaiting.mode), { mode: awaiting.mode });
      return [
        h("b", `You are expected: ${matchTitle(awaiting)}.`),
        button("Take your seat", sit, { class: "primary" }),
      ];
    });
  });
  return banner;
}
