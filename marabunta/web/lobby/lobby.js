/** The front page: play at once, watch, open a room, or connect a bot. */
import { publicHost } from "../lib/address.js";
import { h, refresh } from "../lib/dom.js";
import { socketAddress } from "../lib/http.js";
import { isPhrase, t } from "../lib/language.js";
import { matchLink } from "../lib/listings.js";
import { badge, looksOf } from "../lib/looks.js";
import { lasting } from "../lib/memory.js";
import { route } from "../lib/shell.js";
import { ask, button, checkbox, field, note, oneAtATime, panel, tag } from "../lib/widgets.js";
import { matchTitle, modeSummary, roomStatus } from "../lib/words.js";
import { requestWithKey } from "../watch/spectator.js";
import { enter } from "./enter.js";
import { fleetEditor } from "./fleet.js";
import { identityFields } from "./identity.js";
import { recall } from "./recall.js";
import { swarm } from "./swarm.js";

/** @typedef {import("../play/session.js").Session} Session */

const FIRST_MODE = "league";
const STARTERS = { python: "Python", javascript: "JavaScript", go: "Go" };

/** @param {Session} session @param {Wire.Mode} mode */
async function createRoom(session, mode) {
  const { minSeats: min, maxSeats: max } = mode;
  const seats = h("input", { type: "number", required: true, min, max, value: mode.seats });
  let hidden = true;
  const privacy = checkbox(t("lobby.private"), hidden, (checked) => {
    hidden = checked;
  });
  const fields = [min < max && field(t("room.seats"), seats), privacy];
  if (await ask(t("lobby.newRoom", { mode: mode.name }), fields, t("lobby.createIt")))
    await enter(session, "match.create", mode, { mode: mode.name, seats: seats.valueAsNumber, private: hidden });
}

/** @param {Session} session */
function launcher(session) {
  const modes = session.lobby.modes.toSorted((a, b) => +(b.name === FIRST_MODE) - +(a.name === FIRST_MODE));
  let mode = session.mode(lasting.get("mode", "")) ?? modes[0];
  const cards = modes.map((each) => {
    const onchange = () => {
      mode = each;
      lasting.set("mode", each.name);
    };
    const radio = h("input", { type: "radio", name: "mode", value: each.name, checked: each === mode, onchange });
    const about = `about.${each.name}`;
    return h(
      "label.mode",
      radio,
      h("b", each.name),
      isPhrase(about) && h("span", t(about)),
      h("small", modeSummary(each)),
    );
  });
  const watchBots = async () => {
    const { match } = await requestWithKey(session.link, "match.exhibition", { mode: mode.name });
    location.hash = route("watch", match);
  };
  // The name and the key are checked on the way in, where a missing one is asked for.
  return h(
    "form.panel.launcher",
    { novalidate: true, onsubmit: oneAtATime(() => enter(session, "match.quick", mode, { mode: mode.name })) },
    h("div.modes", { role: "radiogroup", "aria-label": t("field.mode") }, cards),
    h(
      "div.row.bottom",
      identityFields(session),
      h("button.primary.large", t("lobby.play")),
      button(t("lobby.watchBots"), watchBots, { class: "large" }),
      h(
        "div.row.push",
        button(t("lobby.create"), () => createRoom(session, mode)),
        button(t("lobby.editFleet"), () => ask(t("lobby.fleetOf", { mode: mode.name }), fleetEditor(session, mode))),
        session.holdsKeys && button(t("lobby.signOut"), () => session.signOut()),
      ),
    ),
  );
}

/** @param {Session} session @param {Wire.Room} room */
function roomRow(session, room) {
  const waiting = room.state === "MATCH_STARTING";
  const lookOf = looksOf(room.teams);
  const sides = room.teams.map(({ name, score }) => h("span.row.tight", badge(name, lookOf(name)), h("b", score)));
  const open = waiting && (room.kind === "room" || room.kind === "quick") && room.players.length < room.seats;
  const label = t(room.creator ? "lobby.joinOwned" : "lobby.joinOpen", {
    creator: room.creator ?? "",
    mode: room.mode,
  });
  const join = () => enter(session, "match.join", session.mode(room.mode), { match: room.id });
  return h(
    "li.room",
    h(
      "div",
      h("div.row.tight", h("b.title", matchTitle(room)), tag(roomStatus(room), waiting ? "" : "good")),
      h("div.row.note", waiting ? room.players.join(", ") : sides),
    ),
    session.mayRejoin(room)
      ? button(t("lobby.rejoin"), join)
      : open && button(t("lobby.join"), join, { "aria-label": label }),
    !waiting && matchLink(t("watch.watch"), "watch", room.id),
  );
}

/** @param {Session} session */
function botInstructions({ needKeys }) {
  /** @param {string} words @param {Child} content */
  const step = (words, content) => h("li", note(words), content);
  const starters = Object.entries(STARTERS).map(([language, name]) =>
    h("a.button", { href: `/guide/starters/${language}.zip`, download: true }, name),
  );
  const play = `marabunta bot python-bot --url ${socketAddress(publicHost())} --team Ants${needKeys ? " --key …" : ""}`;
  return panel(
    t("lobby.bot"),
    h(
      "ol.steps",
      step(t("lobby.botStarter"), h("div.row.tight", starters)),
      step(t("lobby.botTry"), h("pre", "marabunta simulate python-bot cadet")),
      step(t("lobby.botPlay"), h("pre", play)),
    ),
    h("a", { href: "/guide" }, t("lobby.guide")),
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
    const none = h("li.note", t("lobby.quiet"));
    refresh(battles, [running, session.seat?.match.id], () =>
      running.length ? running.map((room) => roomRow(session, room)) : none,
    );
    refresh(rooms, [waiting, session.seat?.match.id], () => waiting.map((room) => roomRow(session, room)));
  });
  const pitch = h("p.pitch", t("lobby.pitch"));
  return h(
    "div.page",
    h("header.hero", h("div", h("h1.wordmark", "Marabunta"), pitch), swarm()),
    recall(session, signal),
    launcher(session),
    h("div.tiles.thirds", panel(t("lobby.battles"), battles), panel(t("lobby.rooms"), rooms), botInstructions(session)),
  );
}
