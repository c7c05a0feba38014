/** A room before its match starts: the seats, the creator's controls and the fleet. */
import { every, h, refresh, setText } from "../lib/dom.js";
import { badge, looksOf } from "../lib/looks.js";
import { button, field, note, panel, select, tag } from "../lib/widgets.js";
import { count, matchTitle, modeSummary } from "../lib/words.js";
import { showHelp } from "../play/dashboard.js";
import { timeLeft } from "../scene/progress.js";
import { fleetEditor } from "./fleet.js";

/** @typedef {import("../play/seat.js").Seat} Seat */

const MOST_EMPTY_SEATS = 6;
/** The house bot that gives a person time to learn the controls. */
export const GENTLE_BOT = "cadet";

/** @param {Seat} seat @param {string[]} teams those that players can be put in */
function seats({ match, you, link }, teams) {
  const lookOf = looksOf(match.teams);
  const taken = match.players.map(({ name, team, bot, connected }) => {
    const menu = select(teams, team, (chosen) => link.request("match.assign", { player: name, team: chosen }));
    menu.ariaLabel = `Team of ${name}`;
    const tags = [
      name === you.name && tag("you", "good"),
      name === match.creator && tag("creator"),
      bot && tag("bot"),
      !connected && tag("offline", "warn"),
    ];
    const side = teams.length > 0 && (match.creator === you.name ? menu : tag(team));
    return h("li.seat", { "--team": lookOf(team).colour }, badge(name, lookOf(team)), h("div.row.tight", tags, side));
  });
  const free =
    match.kind === "arena" || match.kind === "bench" ? 0 : Math.min(match.seats - taken.length, MOST_EMPTY_SEATS);
  return [taken, Array.from({ length: free }, () => h("li.seat.free", "Free seat"))];
}

/** @param {Seat} seat */
function status({ match, progress, you }) {
  if (match.leftMs !== null) {
    const seconds = Math.ceil(timeLeft(progress, match.leftMs, progress.matchAt, performance.now()) / 1000);
    return `Starts in ${seconds} s${match.kind === "quick" ? ", with house bots in the free seats" : ""}`;
  }
  if (match.kind === "arena") return "Waiting for a rival";
  if (match.kind === "bench") return "Waiting for your next tournament game. Keep this page open";
  const free = match.seats - match.players.length;
  if (free > 0) return `Waiting for ${count(free, "more player")}`;
  return match.creator === you.name ? "Ready when you are" : `Waiting for ${match.creator ?? "the organiser"} to start`;
}

/** @param {Seat} seat @param {HTMLSelectElement} bots */
function creatorControls(seat, bots) {
  const { match, link } = seat;
  const addBot = () => link.request("match.addBot", { bot: bots.value });
  const start = () => seat.startWithBots(() => bots.value);
  const full = match.players.length >= match.seats;
  return [
    !full && [field("House bot", bots), button("Add a bot", addBot)],
    button(full ? "Start" : "Fill with bots and start", start, { class: "primary" }),
  ];
}

/** @param {import("../play/session.js").Session} session @param {Seat} seat @param {Api.ServerInfo} server @param {AbortSignal} signal */
export function roomScreen(session, seat, server, signal) {
  const mode = session.mode(seat.match.mode);
  const list = h("ol.tiles", { "aria-label": "Seats" });
  const controls = h("div.row.bottom");
  const waiting = h("p.waiting");
  const bots = select(server.bots, GENTLE_BOT);
  session.follow(signal, () => {
    const { players, creator } = seat.match;
    refresh(list, [players, creator], () => seats(seat, mode?.teams ?? []));
    refresh(controls, [players.length, creator], () => [
      creator === seat.you.name && creatorControls(seat, bots),
      button("Leave", () => session.leave()),
      button("How to fly", () => showHelp(seat.you.rules), { class: "push" }),
    ]);
  });
  every(250, signal, () => setText(waiting, status(seat)));
  const setFleet = (/** @type {Wire.Stats[]} */ fleet) => seat.link.request("match.setFleet", { fleet });
  const fleet = seat.you.vessels.length ? seat.you.vessels.map(({ stats }) => stats) : mode?.fleet;
  // A tournament plays its mode on terms of its own.
  const terms = mode && !seat.match.label && modeSummary(mode);
  return h(
    "div.page",
    h(
      "header",
      h("h1.title", matchTitle(seat.match)),
      note([`Room ${seat.match.id}`, terms, seat.match.size.join("×")].filter(Boolean).join(" · ")),
    ),
    panel("Seats", waiting, list, controls),
    mode && fleet && panel("Your fleet", fleetEditor(mode, fleet, setFleet)),
  );
}
