/** The one click from a match that is over for the user to another like it. */
import { h, setText } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { button } from "../lib/widgets.js";
import { enter } from "../lobby/enter.js";
import { GENTLE_BOT } from "../lobby/room.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {Wire.Match | Wire.Result} Played */

/** @param {string} name */
const isHouseBot = (name) => name.startsWith("house:");

/** @param {Session} session @param {Played} match */
async function playAgain(session, match) {
  const mode = session.mode(match.mode);
  if (!mode) throw new Error(t("refusal.unknown_mode"));
  // An arena takes whoever comes, so its size is who came.
  const seats = Math.max(mode.minSeats, match.kind === "arena" ? match.players.length : match.seats);
  if (!(await enter(session, "match.create", mode, { mode: mode.name, seats, private: true }))) return;
  await session.seat?.startWithBots(match.players.map(({ name }) => name).filter(isHouseBot), GENTLE_BOT);
}

/**
 * The buttons, and a line that tells them apart or says who is waiting. After an official game there are none, since
 * practice would pass for the next one.
 * @param {Session} session @param {Played} match @param {AbortSignal} signal
 * @returns {{buttons?: Child, remark?: Child}}
 */
export function anotherGame(session, match, signal) {
  if (match.kind === "official") return {};
  const people = match.players.map(({ name }) => name).filter((name) => !isHouseBot(name));
  const together = people.length > 1 && people.includes(session.name);
  const again = button(t("result.again"), () => playAgain(session, match), {
    class: together ? "large" : "primary large",
  });
  if (!together) return { buttons: again };

  const remark = h("p.note.offer", { role: "status" });
  session.follow(signal, () => {
    const by = session.offer?.match === match.id && session.offer.by;
    setText(remark, by ? t("result.offered", { name: by }) : t("result.againstBots"));
    remark.classList.toggle("made", Boolean(by));
  });
  const rematch = () => enter(session, "match.rematch", undefined, { match: match.id });
  return { buttons: [button(t("result.rematch"), rematch, { class: "primary large" }), again], remark };
}
