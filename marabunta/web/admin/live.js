/** What is going on now: alerts, matches and their controls, who is connected, and who was turned away. */
import { h, refresh } from "../lib/dom.js";
import { matchPath } from "../lib/http.js";
import { list, t } from "../lib/language.js";
import { columns } from "../lib/listings.js";
import { thisTab } from "../lib/memory.js";
import { poll, route } from "../lib/shell.js";
import { ask, button, note, panel, table, tag } from "../lib/widgets.js";
import { date, matchTitle, roomStatus } from "../lib/words.js";
import { SPECTATOR_KEY } from "../watch/spectator.js";
import { admin, alertBox, overview, REFRESH_MS } from "./client.js";
import { pinning } from "./pin.js";

/** @param {Api.StartPreview} preview */
function consequences({ outcome, present, absent, winner, tournament, lastGame }) {
  const names = { present: list(present), absent: list(absent), count: absent.length };
  const forfeit = outcome === "forfeit";
  return [
    t(`start.outcome.${outcome}`, names),
    forfeit && (winner ? t("start.winner", { team: winner }) : t("start.noWinner")),
    forfeit && tournament && lastGame && t("start.lastGame", { tournament }),
  ].map((text) => text && h("p", text));
}

/** @param {Wire.Room} room @param {Child} pin @param {() => Promise<void>} reload */
function controls(room, pin, reload) {
  const path = matchPath(room.id);
  /** @param {string} verb */
  const order = (verb) => admin.post(`${path}/${verb}`).then(reload);
  const abort = async () =>
    (await ask(t("live.abortTitle"), note(t("live.abortEffect")), t("live.abort"))) && order("abort");
  const start = async () => {
    /** @type {Api.StartPreview} */
    const preview = await admin.get(`${path}/start`);
    const verb = t(preview.outcome === "forfeit" ? "start.forfeit" : "live.start");
    if (await ask(t("start.title"), consequences(preview), verb)) await order("start");
  };
  const watch = async () => {
    thisTab.set(SPECTATOR_KEY, (await admin.get("keys")).spectator);
    location.href = `/${route("watch", room.id)}`;
  };
  const waiting = room.state === "MATCH_STARTING";
  const pause = room.paused ? "resume" : "pause";
  return h(
    "div.row.end.tight",
    waiting ? button(t("live.start"), start) : [pin, button(t("live.watch"), watch)],
    (!waiting || room.kind === "official") && button(t(`console.verb.${pause}`), () => order(pause)),
    button(t("live.abort"), abort, { class: "danger" }),
  );
}

/** @param {Api.Overview} now */
function playerTable({ players, connections }) {
  const rows = players.map((player) => [player.name, player.address, h("code", player.match), player.connections]);
  const head = columns(["listing.team", "live.address", "listing.match"], ["live.sockets"]);
  return [table(head, rows, t("live.nobody")), note(t("live.connections", { count: connections }))];
}

/** @param {Api.Fight[]} fights */
function fightPanel(fights) {
  const rows = fights.map(({ team, addresses, at, count }) => [team, list(addresses), h("time", date(at)), count]);
  const head = columns(["listing.team", "live.address", "listing.when"], ["fight.count"]);
  return rows.length > 0 && panel(t("fight.title"), note(t("fight.advice")), table(head, rows));
}

/** @type {import("../lib/shell.js").View} */
export async function liveView(_, signal) {
  const [alerts, fights, matches, players, troubles] = [h("div.stack"), h("div"), h("div"), h("div.stack"), h("div")];
  const pins = pinning();

  /** @param {Wire.Room} room */
  function matchRow(room) {
    const state = tag(
      roomStatus(room),
      room.paused || room.outage ? "warn" : room.state === "MATCH_STARTING" ? "" : "good",
    );
    const actions = room.kind !== "bench" && controls(room, pins.control(room.id), load);
    return [h("code", room.id), matchTitle(room), room.players.join(", "), state, actions];
  }

  async function load() {
    const [now] = await Promise.all([overview(), pins.load()]);
    // Empty house rooms and benches need no organiser.
    const rooms = now.matches.filter((room) => room.players.length > 0 || room.kind === "official");
    refresh(alerts, now.alerts, () => now.alerts.map(alertBox));
    refresh(fights, now.fights, () => fightPanel(now.fights));
    const head = [...columns(["listing.id", "listing.match", "live.players", "listing.state"]), ""];
    refresh(matches, rooms, () => table(head, rooms.map(matchRow), t("live.noMatch")));
    refresh(players, [now.players, now.connections], () => playerTable(now));
    refresh(troubles, now.troubles, () => {
      const rows = now.troubles.map(({ name, reason, at }) => [name, reason, h("time", date(at))]);
      return table(columns(["listing.team", "live.why", "listing.when"]), rows, t("live.noTrouble"));
    });
  }

  await poll(REFRESH_MS, signal, load);
  return [
    alerts,
    fights,
    panel(t("past.matches"), matches, pins.notice),
    h("div.tiles.wide", panel(t("live.connected"), players), panel(t("live.troubles"), troubles)),
  ];
}
