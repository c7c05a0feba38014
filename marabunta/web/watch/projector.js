/** The hall's screen: it shows the battle that matters most, and finds the next by itself. */
import { addressField, publicHost } from "../lib/address.js";
import { every, fill, h, refresh, setText } from "../lib/dom.js";
import { get, refusedAs } from "../lib/http.js";
import { Link } from "../lib/link.js";
import { standingsTable } from "../lib/listings.js";
import { lasting } from "../lib/memory.js";
import { button, checkbox, note, panel, reasonOf, toast } from "../lib/widgets.js";
import { matchTitle, roomStatus } from "../lib/words.js";
import { swarm } from "../lobby/swarm.js";
import { councilCall } from "./council.js";
import { requestWithKey, Spectator } from "./spectator.js";
import { Theatre } from "./theatre.js";

/** @typedef {import("../play/session.js").Session} Session */

const APPLAUSE_MS = 6000;
const INTERLUDE_MS = 12_000;
const LEADERS = 8;

/** @param {Wire.Room} room */
const interest = ({ kind, paused }) => (paused ? 0 : kind === "exhibition" ? 1 : kind === "official" ? 3 : 2);

/** The battle to show. The present one stays unless another matters more. @param {Wire.Room[]} rooms @param {string} present */
function bestBattle(rooms, present) {
  const running = rooms.filter(({ state }) => state.startsWith("ROUND"));
  return running.sort((a, b) => interest(b) - interest(a) || +(b.id === present) - +(a.id === present))[0]?.id ?? "";
}

/** The table of the tournament under way, or else of every match. */
async function leaders() {
  /** @type {Api.Tournament[]} */
  const tournaments = await get("tournaments");
  const current = tournaments.find(({ state }) => state === "running");
  const standings = current?.standings ?? (await get("standings"));
  return standings.length > 0 && panel(current?.name ?? "Standings", standingsTable(standings.slice(0, LEADERS)));
}

/** @param {Wire.Room[]} rooms */
function upcoming(rooms) {
  const waiting = rooms.filter((room) => room.kind !== "bench" && room.players.length + room.awaited.length > 0);
  const lines = waiting.slice(0, LEADERS).map((room) => {
    const teams = h("strong", [...room.players, ...room.awaited].join(" · "));
    return h("li", teams, note(`${matchTitle(room)}: ${roomStatus(room)}`));
  });
  return lines.length > 0 && panel("Coming up", h("ul.stack", lines));
}

/** @param {Session} session @param {AbortSignal} signal */
export async function projectorView(session, signal) {
  const [link, server] = await Promise.all([Link.lasting(signal), session.server(), session.ready()]);
  const [table, next] = [h("div"), h("div")];
  const host = h("strong", publicHost());
  const invitation = h("p.invitation", "Join the battle at ", host);
  const interlude = h(
    "div.interlude",
    swarm(),
    h("h1.wordmark", "Marabunta"),
    invitation,
    h("div.boards", table, next),
  );
  let showing = "";
  let heldUntil = 0;
  let idleSince = performance.now();
  let honoured = "";
  let busy = false;

  /** @param {string} match none for the interlude */
  async function show(match) {
    showing = match;
    idleSince = performance.now();
    if (match) await spectator.watch(match);
    else spectator.stop();
    interlude.hidden = Boolean(match);
    if (!match) fill(table, await leaders());
  }

  async function programme() {
    const now = performance.now();
    if (showing && spectator.feed.progress?.result?.id === showing && honoured !== showing) {
      [honoured, heldUntil] = [showing, now + APPLAUSE_MS];
    }
    if (now < heldUntil) return;
    const { rooms, modes } = session.lobby;
    refresh(next, rooms, () => upcoming(rooms));
    const best = bestBattle(rooms, showing);
    if (best !== showing) await show(best);
    if (best || now - idleSince < INTERLUDE_MS || !lasting.get("exhibitions", true)) return;
    idleSince = now;
    const lively = modes.filter(({ turnBased, roundSeconds }) => roundSeconds && !turnBased);
    const mode = lively[Math.floor(Math.random() * lively.length)];
    if (mode) await requestWithKey(link, "match.exhibition", { mode: mode.name });
  }

  const spectator = new Spectator(link, signal, () => show("").catch(() => {}));
  await show("");
  every(500, signal, async () => {
    if (busy || !link.open || !session.link.open) return;
    busy = true;
    try {
      await programme();
    } catch (error) {
      // Nobody stands by the projector, so it tries again by itself.
      showing = "";
      interlude.hidden = false;
      heldUntil = performance.now() + (refusedAs(error, "offline", "unknown_match") ? 0 : INTERLUDE_MS);
      if (refusedAs(error, "invalid_key")) toast(reasonOf(error));
    }
    busy = false;
  });

  const links = [
    addressField(() => setText(host, publicHost())),
    checkbox("House bots fill the gaps", lasting.get("exhibitions", true), (on) => lasting.set("exhibitions", on)),
    button("Full screen", () =>
      document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen(),
    ),
    h("a.button", { href: "#" }, "Lobby"),
  ];
  const battle = new Theatre(spectator, signal).layout({ links: null });
  return h(
    "div.projector",
    interlude,
    battle,
    councilCall(server.councilMinute, signal),
    h("div.row.bottom.tools", links),
  );
}
