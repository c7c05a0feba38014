/** A room before its match starts: the seats, the creator's controls and the fleet. */
import { every, h, refresh, setText } from "../lib/dom.js";
import { list, t } from "../lib/language.js";
import { badge, looksOf } from "../lib/looks.js";
import { button, field, note, panel, select, tag } from "../lib/widgets.js";
import { matchTitle, modeSummary } from "../lib/words.js";
import { goalOf, showHelp } from "../play/help.js";
import { roundLeft } from "../scene/progress.js";
import { fleetEditor } from "./fleet.js";
import { invitation } from "./invite.js";

/** @typedef {import("../play/seat.js").Seat} Seat */

const MOST_EMPTY_SEATS = 6;
/** The house bot that gives a person time to learn the controls. */
export const GENTLE_BOT = "cadet";

/** @param {Seat} seat @param {string[]} teams those that players can be put in */
function seats({ match, you, link }, teams) {
  const lookOf = looksOf(match.teams);
  const inCharge = match.creator === you.name;
  const taken = match.players.map(({ name, team, bot, connected }) => {
    const menu = select(teams, team, (chosen) => link.request("match.assign", { player: name, team: chosen }));
    menu.ariaLabel = t("room.teamOf", { name });
    const remove = () => link.request("match.remove", { player: name });
    const details = [
      name === you.name && tag(t("room.you"), "good"),
      name === match.creator && tag(t("room.creator")),
      bot && tag(t("room.bot")),
      !connected && tag(t("player.offline"), "warn"),
      teams.length > 0 && (inCharge ? menu : tag(team)),
      inCharge &&
        name !== you.name &&
        button(t("room.remove"), remove, { "aria-label": t("room.removeWho", { name }) }),
    ];
    return h("li.seat", { "--team": lookOf(team).colour }, badge(name, lookOf(team)), h("div.row.tight", details));
  });
  const free =
    match.kind === "arena" || match.kind === "bench" ? 0 : Math.min(match.seats - taken.length, MOST_EMPTY_SEATS);
  return [taken, Array.from({ length: free }, () => h("li.seat.free", t("room.free")))];
}

/** @param {Seat} seat */
function status({ match, progress, you }) {
  const left = roundLeft(progress, performance.now());
  if (left !== null)
    return t(match.kind === "quick" ? "room.startsWithBots" : "room.startsIn", { seconds: Math.ceil(left / 1000) });
  if (match.kind === "arena") return t("room.rival");
  if (match.kind === "bench") return t("room.bench");
  if (match.awaited.length) return t("room.awaited", { names: list(match.awaited) });
  const free = match.seats - match.players.length;
  if (free > 0) return t("room.more", { count: free });
  if (match.creator === null) return t("room.organiserStarts");
  return match.creator === you.name ? t("room.ready") : t("room.creatorStarts", { name: match.creator });
}

/** They stand above the seats, and none comes or goes, so that none moves under the pointer as the room fills.
 * @param {Seat} seat @param {HTMLSelectElement} bots */
function creatorControls(seat, bots) {
  const { match, link } = seat;
  const full = match.players.length >= match.seats;
  return [
    field(t("room.houseBot"), bots),
    button(t("room.addBot"), () => link.request("match.addBot", { bot: bots.value }), { disabled: full }),
    button(t(full ? "room.start" : "room.fill"), () => seat.startWithBots([], bots.value), { class: "primary" }),
  ];
}

/** @param {import("../play/session.js").Session} session @param {Seat} seat @param {Api.ServerInfo} server @param {AbortSignal} signal */
export function roomScreen(session, seat, server, signal) {
  const { match } = seat;
  const mode = session.mode(match.mode);
  const tiles = h("ol.tiles", { "aria-label": t("room.seats") });
  const controls = h("div.row.bottom");
  const waiting = h("p.waiting");
  const bots = select(server.bots, GENTLE_BOT);
  session.follow(signal, () => {
    const { players, creator } = seat.match;
    refresh(tiles, [players, creator], () => seats(seat, mode?.teams ?? []));
    refresh(controls, [players.length, creator], () => creator === seat.you.name && creatorControls(seat, bots));
  });
  every(250, signal, () => setText(waiting, status(seat)));
  // A tournament plays its mode on terms of its own.
  const terms = [mode && !match.label && modeSummary(mode), match.size.join("×")].filter(Boolean).join(" · ");
  const heading = h(
    "header.row.spread",
    h("div", h("div.row", h("h1.title", matchTitle(match)), match.private && tag(t("room.private"))), note(terms)),
    h(
      "div.row",
      button(t("help.title"), () => showHelp(seat)),
      button(t("room.leave"), () => session.leave()),
    ),
  );
  const invite = (match.kind === "room" || match.kind === "quick") && invitation(match.id);
  return h(
    "div.page",
    heading,
    h("p.goal-line", goalOf(match)),
    panel(t("room.seats"), waiting, controls, tiles, invite),
    mode && panel(t("room.fleet"), fleetEditor(session, mode)),
  );
}
