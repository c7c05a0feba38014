/** The view of the user's seat: the room, then the cockpit, then the result. */
import { fill, h } from "../lib/dom.js";
import { redirect } from "../lib/shell.js";
import { button, note } from "../lib/widgets.js";
import { roomScreen } from "../lobby/room.js";
import { cockpit } from "./cockpit.js";
import { playAgainButton, statistics } from "./results.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {import("./seat.js").Seat} Seat */

/** @param {Session} session @param {Seat} seat */
function outOfPlay(session, { match, resultPending }) {
  const over = resultPending || match.state === "MATCH_ENDED";
  const toLobby = () => (over ? redirect("") : session.leave());
  const words = over ? "The result is being stored." : "The result will show here when the match ends.";
  const actions = h("div.row.centre", playAgainButton(session, match), button("Back to the lobby", toLobby));
  return h(
    "div.page",
    h("header.verdict", h("h1", over ? "Match over" : "You are out"), note(words), actions),
    statistics(match),
  );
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
    const kind = !seat.active ? "out" : seat.match.state === "MATCH_STARTING" ? "room" : "cockpit";
    last = kind === "cockpit" ? seat.match : undefined;
    if (showing === `${kind} ${seat.match.id} ${seat.resultPending}`) return;
    showing = `${kind} ${seat.match.id} ${seat.resultPending}`;
    life.abort();
    life = new AbortController();
    scrollTo(0, 0);
    if (kind === "out") fill(screen, outOfPlay(session, seat));
    else
      fill(
        screen,
        kind === "room" ? roomScreen(session, seat, server, life.signal) : cockpit(session, seat, life.signal),
      );
  });
  return screen;
}
