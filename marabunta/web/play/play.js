/** The view of the user's seat: the room, then the cockpit, then the result. */
import { fill, h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { redirect } from "../lib/shell.js";
import { button, note } from "../lib/widgets.js";
import { roomScreen } from "../lobby/room.js";
import { anotherGame } from "./again.js";
import { cockpit } from "./cockpit.js";
import { statistics } from "./results.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {import("./seat.js").Seat} Seat */

/** @param {Session} session @param {Seat} seat @param {AbortSignal} signal */
function outOfPlay(session, { match, resultPending }, signal) {
  const over = resultPending || match.state === "MATCH_ENDED";
  const toLobby = () => (over ? redirect("") : session.leave());
  const { buttons, remark } = anotherGame(session, match, signal);
  const words = [h("h1", t(over ? "result.over" : "result.out")), note(t(over ? "result.storing" : "result.later"))];
  const actions = h("div.row.centre", buttons, button(t("result.lobby"), toLobby));
  return h("div.page", h("header.verdict", words, actions, remark), statistics(match));
}

/** @param {Session} session @param {AbortSignal} signal */
export async function playView(session, signal) {
  const [server] = await Promise.all([session.server(), session.ready()]);
  const screen = h("div");
  let life = new AbortController();
  let showing = "";
  /** @type {Wire.Match | undefined} */
  let last;
  signal.addEventListener("abort", () => life.abort());
  if (signal.aborted) return null;

  session.follow(signal, () => {
    const { seat } = session;
    if (seat?.progress.result) return redirect("result", seat.match.id);
    // A seat that vanishes in mid-battle belongs to a match that ended while the connection was down.
    if (!seat)
      return last && session.lobby.rooms.every(({ id }) => id !== last?.id)
        ? redirect("result", last.id)
        : redirect("");
    // The result is a moment away. A screen in between would move its buttons under the pointer.
    if (showing && seat.match.state === "MATCH_ENDED" && !seat.resultPending) return;
    const kind = !seat.active ? "out" : seat.match.state === "MATCH_STARTING" ? "room" : "cockpit";
    last = kind === "cockpit" ? seat.match : undefined;
    if (showing === `${kind} ${seat.match.id} ${seat.resultPending}`) return;
    showing = `${kind} ${seat.match.id} ${seat.resultPending}`;
    life.abort();
    life = new AbortController();
    scrollTo(0, 0);
    if (kind === "out") fill(screen, outOfPlay(session, seat, life.signal));
    else
      fill(
        screen,
        kind === "room" ? roomScreen(session, seat, server, life.signal) : cockpit(session, seat, life.signal),
      );
  });
  return screen;
}
