/** What is going on now: alerts, matches and their controls, who is connected, and who was turned away. */
import { h, refresh } from "../lib/dom.js";
import { matchPath } from "../lib/http.js";
import { thisTab } from "../lib/memory.js";
import { poll, route } from "../lib/shell.js";
import { ask, button, note, panel, table, tag } from "../lib/widgets.js";
import { count, date, matchTitle, roomStatus } from "../lib/words.js";
import { SPECTATOR_KEY } from "../watch/spectator.js";
import { admin, REFRESH_MS } from "./client.js";

/** @param {Wire.Room} room @param {() => Promise<void>} reload */
function controls(room, reload) {
  /** @param {string} verb */
  const order = (verb) => admin.post(`${matchPath(room.id)}/${verb}`).then(reload);
  const abort = async () =>
    (await ask("Abort this match?", note("It ends at once, and counts for nobody."), "Abort")) && order("abort");
  const watch = async () => {
    thisTab.set(SPECTATOR_KEY, (await admin.keys()).spectator);
    location.href = `/${route("watch", room.id)}`;
  };
  const underWay = [
    button("Watch", watch),
    room.paused ? button("Resume", () => order("resume")) : button("Pause", () => order("pause")),
  ];
  const first = room.state === "MATCH_STARTING" ? button("Start now", () => order("start")) : underWay;
  return h("div.row.end.tight", room.kind !== "bench" && [first, button("Abort", abort, { class: "danger" })]);
}

/** @type {import("../lib/shell.js").View} */
export async function liveView(_, signal) {
  const [alerts, matches, players, troubles] = [h("div.stack"), h("div"), h("div.stack"), h("div")];
  async function load() {
    const overview = await admin.overview();
    // Empty house rooms and benches need no organiser.
    const rooms = overview.matches.filter((room) => room.players.length > 0 || room.kind === "official");
    refresh(alerts, overview.alerts, () => overview.alerts.map((text) => h("p.alert", { role: "alert" }, text)));
    refresh(matches, rooms, () => {
      const rows = rooms.map((room) => {
        const state = tag(roomStatus(room), room.paused ? "warn" : room.state === "MATCH_STARTING" ? "" : "good");
        return [h("code", room.id), matchTitle(room), room.players.join(", "), state, controls(room, load)];
      });
      return table(["Id", "Match", "Players", "State", ""], rows, "No match is waiting or running.");
    });
    refresh(players, [overview.players, overview.connections], () => {
      const rows = overview.players.map(({ name, address, match, connections }) => [
        name,
        address,
        h("code", match),
        connections,
      ]);
      return [
        table(["Team", "Address", "Match", "#Sockets"], rows, "No team is connected."),
        note(`${count(overview.connections, "connection")} in all.`),
      ];
    });
    refresh(troubles, overview.troubles, () => {
      const rows = overview.troubles.map(({ name, reason, at }) => [name, reason, h("time", date(at))]);
      return table(["Team", "Why", "When"], rows, "Nobody has been refused.");
    });
  }
  await poll(REFRESH_MS, signal, load);
  return [
    alerts,
    panel("Matches", matches),
    h("div.tiles.wide", panel("Connected", players), panel("Last refused or closed", troubles)),
  ];
}
