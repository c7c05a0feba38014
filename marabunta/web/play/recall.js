/** The way back to the user's seat, from any other view. */
import { h, refresh } from "../lib/dom.js";
import { matchTitle } from "../lib/words.js";

/** @param {import("./session.js").Session} session @param {AbortSignal} signal */
export function recall(session, signal) {
  const banner = h("div.panel.row.spread.recall");
  session.follow(signal, () => {
    const title = session.seat?.active && matchTitle(session.seat.match);
    const back = h("a.button.primary", { href: "#play" }, "Return to it");
    refresh(banner, title, () => title && [h("b", `You have a seat: ${title}.`), back]);
  });
  return banner;
}
