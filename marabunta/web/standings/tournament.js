/** One tournament: its champion, its bracket or rounds, and its table. */
import { h, refresh } from "../lib/dom.js";
import { get } from "../lib/http.js";
import { standingsTable, teamLink } from "../lib/listings.js";
import { poll, route } from "../lib/shell.js";
import { note, panel, tag } from "../lib/widgets.js";
import { count } from "../lib/words.js";

export const REFRESH_MS = 3000;

/** @param {Api.Tournament} tournament */
function terms({ format, mode, bestOf, teams, rounds, totalRounds, state }) {
  const round = state !== "finished" && rounds.length > 0 && `round ${rounds.length} of ${totalRounds}`;
  return [format, mode, count(teams.length, "team"), bestOf > 1 && `best of ${bestOf}`, round]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Api.Tournament} tournament */
export function tournamentSummary(tournament) {
  const { name, state, champion } = tournament;
  const link = h("a", { href: `/standings${route("tournament", name)}` }, h("b", name));
  return h(
    "div",
    h("div.row.tight", link, tag(champion ? `won by ${champion}` : state, state === "running" ? "good" : "")),
    note(terms(tournament)),
  );
}

/** @param {Api.Game} game @param {number} index */
function gameLink({ match, state, ending }, index) {
  if (state === "waiting") return tag("waiting");
  if (state === "running") return h("a.tag.good", { href: `/${route("watch", match)}` }, "live");
  return h(
    "a.tag",
    { href: `/${route("result", match)}` },
    ending === "forfeit" || ending === "void" ? ending : `game ${index + 1}`,
  );
}

/** @param {Api.Pairing | undefined} pairing none if it is not drawn yet @param {(string | null | undefined)[]} entrants as far as they are known */
function pairingCard(pairing, entrants = []) {
  const sides = [0, 1].map((side) => {
    const team = pairing ? pairing.teams[side] : entrants[side];
    if (!team) return h("div.side.note", pairing ? "bye" : "to be decided");
    const wins = pairing?.games.filter(({ winner }) => winner === team).length;
    const fate = pairing?.decided && pairing.winner !== null && (pairing.winner === team ? "won" : "beaten");
    return h("div.side", { class: fate }, teamLink(team), pairing?.games.length ? h("b", wins) : null);
  });
  return h("li", h("div.pairing", sides, h("div.row.tight.games", pairing?.games.map(gameLink))));
}

/** @param {Api.Tournament} tournament */
function bracket({ rounds, totalRounds }) {
  const columns = Array.from({ length: totalRounds }, (_, round) => {
    const left = totalRounds - 1 - round;
    const feeder = (/** @type {number} */ index) => rounds[round - 1]?.[index]?.winner;
    const cards = Array.from({ length: rounds[round]?.length ?? 2 ** left }, (_, i) =>
      pairingCard(rounds[round]?.[i], [feeder(2 * i), feeder(2 * i + 1)]),
    );
    return h(
      "section",
      h("h3", ["Final", "Semi-finals", "Quarter-finals"][left] ?? `Round ${round + 1}`),
      h("ol", cards),
    );
  });
  return panel("Bracket", h("div.bracket.scroll", columns));
}

/** @param {Api.Tournament} tournament */
function roundList({ rounds }) {
  const sections = rounds.map((pairings, round) => [
    h("h3", `Round ${round + 1}`),
    h(
      "ol.tiles",
      pairings.map((pairing) => pairingCard(pairing)),
    ),
  ]);
  return panel(
    "Rounds",
    sections.length ? sections.reverse() : note("The first round is drawn when the tournament starts."),
  );
}

/** @type {import("../lib/shell.js").View} */
export async function tournamentView(name, signal) {
  const page = h("div.page");
  await poll(REFRESH_MS, signal, async () => {
    /** @type {Api.Tournament} */
    const tournament = await get("tournament", { name });
    const { champion, format, standings, state } = tournament;
    refresh(page, tournament, () => [
      h(
        "header.row.spread",
        h("div", h("h1", tournament.name), note(`${terms(tournament)} · ${state}`)),
        champion && h("p.champion", h("small", "Champion"), teamLink(champion)),
      ),
      format === "knockout" && bracket(tournament),
      panel("Table", standingsTable(standings, true)),
      format !== "knockout" && roundList(tournament),
    ]);
  });
  return page;
}
