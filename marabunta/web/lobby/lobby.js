/** The front page: play at once, watch, open a room, or connect a bot. */
import { h, refresh } from "../lib/dom.js";
import { socketAddress } from "../lib/http.js";
import { matchLink } from "../lib/listings.js";
import { badge, looksOf } from "../lib/looks.js";
import { lasting } from "../lib/memory.js";
import { route } from "../lib/shell.js";
import { ask, button, field, note, panel, tag } from "../lib/widgets.js";
import { matchTitle, modeSummary, roomStatus } from "../lib/words.js";
import { requestWithKey } from "../watch/spectator.js";
import { enter } from "./enter.js";
import { fleetEditor, savedFleet } from "./fleet.js";
import { identityFields } from "./identity.js";
import { recall } from "./recall.js";
import { swarm } from "./swarm.js";

/** @typedef {import("../play/session.js").Session} Session */

/** @param {Session} session @param {Wire.Mode} mode */
async function createRoom(session, mode) {
  const seats = h("input", {
    type: "number",
    required: true,
    min: mode.minSeats,
    max: mode.maxSeats,
    value: mode.seats,
  });
  if (mode.minSeats < mode.maxSeats && !(await ask(`New ${mode.name} room`, field("Seats", seats), "Create"))) return;
  await enter(session, "match.create", mode, { mode: mode.name, seats: seats.valueAsNumber });
}

/** @param {Session} session */
function launcher(session) {
  const { modes } = session.lobby;
  let mode = session.mode(lasting.get("mode", "duel")) ?? modes[0];
  const cards = modes.map((each) => {
    const onchange = () => {
      mode = each;
      lasting.set("mode", each.name);
    };
    const radio = h("input", { type: "radio", name: "mode", value: each.name, checked: each === mode, onchange });
    return h("label.mode", radio, h("b", each.name), h("small", modeSummary(each)));
  });
  const watchBots = async () => {
    const { match } = await requestWithKey(session.link, "match.exhibition", { mode: mode.name });
    location.hash = route("watch", match);
  };
  return h(
    "section.panel.launcher",
    h("div.modes", { role: "radiogroup", "aria-label": "Mode" }, cards),
    h(
      "div.row.bottom",
      identityFields(session),
      button("Play now", () => enter(session, "match.quick", mode, { mode: mode.name }), { class: "primary large" }),
      button("Watch bots fight", watchBots, { class: "large" }),
      h(
        "div.row.push",
        button("Create a room", () => createRoom(session, mode)),
        button("Edit fleet", () => ask(`Your ${mode.name} fleet`, fleetEditor(mode, savedFleet(mode)))),
      ),
    ),
  );
}

/** @param {Session} session @param {Wire.Room} room */
function roomRow(session, room) {
  const waiting = room.state === "MATCH_STARTING";
  const lookOf = looksOf(room.teams);
  const sides = room.teams.map(({ name, score }) => h("span.row.tight", badge(name, lookOf(name)), h("b", score)));
  const open = (room.kind === "room" || room.kind === "quick") && room.players.length < room.seats;
  const join = () => enter(session, "match.join", session.mode(room.mode), { match: room.id });
  return h(
    "li.room",
    h(
      "div",
      h("div.row.tight", h("b.title", matchTitle(room)), tag(roomStatus(room), waiting ? "" : "good")),
      h("div.row.note", waiting ? room.players.join(", ") : sides),
    ),
    waiting
      ? open &&
          button("Join", join, { "aria-label": `Join ${room.creator ? `${room.creator}’s` : "the open"} ${room.mode}` })
      : [session.mayRejoin(room) && button("Rejoin", join), matchLink("Watch", "watch", room.id)],
  );
}

/** @param {Session} session */
function botInstructions({ needKeys }) {
  const key = needKeys ? ', "key": "…"' : "";
  /** @param {string} words @param {string} code */
  const step = (words, code) => h("li", note(words), h("pre", code));
  return panel(
    "Connect a bot",
    h(
      "ol.steps",
      step("Open a WebSocket, from any language.", socketAddress()),
      step(
        "Register a fleet: hull, attack, speed and radar for each vessel.",
        `{"type": "start", "team": "Ants"${key}, "vessels": [[3,2,1,2], [3,2,1,2]]}`,
      ),
      step(
        "Open a socket for each id that you get back, and fly.",
        `{"type": "connect", "id": "Ants:1:…"${key}}\n{"type": "scan_radar"}`,
      ),
    ),
    h("a", { href: "/guide" }, "Read the players’ guide"),
  );
}

/** @param {Session} session @param {AbortSignal} signal */
export async function lobbyView(session, signal) {
  await session.ready();
  const [battles, rooms] = [h("ul.rooms"), h("ul.rooms")];
  session.follow(signal, () => {
    const listed = session.lobby.rooms.filter(({ kind, state }) => kind !== "bench" && state !== "MATCH_ENDED");
    const running = listed.filter(({ state }) => state !== "MATCH_STARTING");
    const waiting = listed
      .filter((room) => !running.includes(room))
      .sort((a, b) => b.players.length - a.players.length);
    const none = h("li.note", "All is quiet. Start a battle, or have the house bots fight.");
    refresh(battles, [running, session.seat?.match.id], () =>
      running.length ? running.map((room) => roomRow(session, room)) : none,
    );
    refresh(rooms, waiting, () => waiting.map((room) => roomRow(session, room)));
  });
  const pitch = h(
    "p.pitch",
    "The ants have gone to space. Write a bot or take the helm, and be the last fleet flying.",
  );
  return h(
    "div.page",
    h("header.hero", h("div", h("h1.wordmark", "Marabunta"), pitch), swarm()),
    recall(session, signal),
    launcher(session),
    h("div.tiles.thirds", panel("Battles now", battles), panel("Rooms", rooms), botInstructions(session)),
  );
}
