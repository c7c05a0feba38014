/** The way to the seat that the user has, or to the official game or the tournament that waits for them. */
import { h, refresh } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { button } from "../lib/widgets.js";
import { matchTitle } from "../lib/words.js";
import { enter } from "./enter.js";

/** @typedef {import("../play/session.js").Session} Session */

/** @param {Session} session @param {Wire.Room["kind"]} wanted */
const awaiting = ({ lobby, name }, wanted) =>
  lobby.rooms.find(
    ({ kind, state, awaited }) => kind === wanted && state === "MATCH_STARTING" && awaited.includes(name),
  );

/** @param {Session} session */
const heldMatch = ({ seat }) => (seat?.active && !seat.beaten ? seat.match : undefined);

/** For the lobby and the result. @param {Session} session @param {AbortSignal} signal */
export function recall(session, signal) {
  const banner = h("div.panel.row.spread.recall");
  session.follow(signal, () => {
    const held = heldMatch(session);
    const bench = awaiting(session, "official") ? undefined : awaiting(session, "bench");
    refresh(banner, [held?.id, bench?.id], () => {
      if (held)
        return [
          h("b", t("recall.seat", { match: matchTitle(held) })),
          h("a.button.primary", { href: "#play" }, t("recall.return")),
        ];
      if (!bench) return null;
      // A quick match leads to the team's own game if that has just opened, and else to the bench.
      const sit = () => enter(session, "match.quick", session.mode(bench.mode), { mode: bench.mode });
      return [
        h("b", t("recall.bench", { tournament: bench.label ?? "" })),
        button(t("recall.wait"), sit, { class: "primary" }),
      ];
    });
  });
  return banner;
}

/** Over every view, a practice battle included: a team that doesn't come forfeits. @param {Session} session */
export function summons(session) {
  const banner = h("div.panel.row.spread.summons", { role: "alert" });
  session.addEventListener("change", () => {
    const held = heldMatch(session);
    const game = held?.kind === "official" ? undefined : awaiting(session, "official");
    refresh(banner, [game?.id, held?.id], () => {
      if (!game) return null;
      const sit = async () => {
        if (held) await (heldMatch(session)?.state === "MATCH_STARTING" ? session.leave() : session.surrender());
        await enter(session, "match.join", session.mode(game.mode), { match: game.id });
      };
      return [
        h("b", t("recall.official", { match: matchTitle(game) })),
        button(t(held ? "recall.giveUp" : "recall.sit"), sit, { class: "primary" }),
      ];
    });
  });
  return banner;
}
