/** A match's result, and the one click to another like it. */
import { chart } from "../lib/chart.js";
import { h } from "../lib/dom.js";
import { get, matchPath } from "../lib/http.js";
import { matchLink, teamLink } from "../lib/listings.js";
import { badge, emblem, looksOf } from "../lib/looks.js";
import { button, note, panel, table, tag } from "../lib/widgets.js";
import { clock, date, ENDINGS, matchTitle, verdict } from "../lib/words.js";
import { enter } from "../lobby/enter.js";
import { recall } from "../lobby/recall.js";
import { GENTLE_BOT } from "../lobby/room.js";

/** @typedef {import("./session.js").Session} Session */

/** @param {Session} session @param {Wire.Match | Wire.Result} match */
async function playAgain(session, match) {
  const mode = session.mode(match.mode);
  if (!mode) throw new Error(`This server no longer has the mode “${match.mode}”.`);
  // An arena takes whoever comes, so its size is who came.
  const seats = Math.max(mode.minSeats, match.kind === "arena" ? match.players.length : match.seats);
  if (!(await enter(session, "match.create", mode, { mode: mode.name, seats }))) return;
  const rivals = match.players.map(({ name }) => name).filter((name) => name.startsWith("house:"));
  await session.seat?.startWithBots((place) => rivals[place] ?? GENTLE_BOT);
}

/** After an official game, practice would pass for the next one.
 * @param {Session} session @param {Wire.Match | Wire.Result} match */
export const playAgainButton = (session, match) =>
  match.kind !== "official" && button("Play again", () => playAgain(session, match), { class: "primary large" });

/** @param {{teams: Wire.Team[], players: Wire.Entrant[]}} match */
export function statistics({ teams, players }) {
  const lookOf = looksOf(teams);
  const rows = players.map(({ name, team, status, stats }) => [
    h("span.row.tight", badge(name, lookOf(team)), status !== "playing" && tag(status, "warn")),
    ...[stats.kills, stats.losses, stats.shots, stats.damageDealt, stats.damageTaken],
  ]);
  return panel(
    "Statistics",
    table(["Player", "#Kills", "#Losses", "#Shots", "#Dealt", "#Taken"], rows, "Nobody came."),
  );
}

/** @param {Wire.RoundResult} round @param {Wire.Team[]} teams */
function hullChart(round, teams) {
  const lookOf = looksOf(teams);
  const series = teams.map(({ name }) => {
    const points = round.hull.map(({ ms, hp }) => [ms, hp[name] ?? 0]);
    // A little room after the end shows where each line finished.
    return {
      name,
      look: lookOf(name),
      points: [...points, [Math.max(round.ms, 1000) * 1.03, points.at(-1)?.[1] ?? 0]],
    };
  });
  const title = `${verdict(round)}, ${ENDINGS[round.ending]}`;
  return panel(`Round ${round.number}`, note(title), chart("Hull", series, { label: clock, stepped: true }));
}

/** @param {Session} session @param {string} id @param {AbortSignal} signal */
export async function resultView(session, id, signal) {
  await session.ready();
  /** @type {Wire.Result} */
  const result = await get(matchPath(id));
  const lookOf = looksOf(result.teams);
  const winner = result.winner === null ? null : lookOf(result.winner);
  const overruled = result.corrected && result.ending !== "void";
  const podium = result.teams
    .toSorted((a, b) => a.rank - b.rank)
    .map(({ name, score, rank }) =>
      h("li", { "--team": lookOf(name).colour }, h("small", `Rank ${rank}`), h("b", score), teamLink(name)),
    );
  const replays = result.rounds.length > 0 && [
    matchLink("Watch the replay", "replay", id),
    h("a.button", { href: `/api/${matchPath(id)}/replay`, download: `${id}.jsonl.gz` }, "Download it"),
  ];
  return h(
    "div.page",
    recall(session, signal),
    h(
      "header.verdict",
      { "--team": winner?.colour },
      winner && emblem(winner),
      h("h1", verdict(result)),
      note(
        [
          matchTitle(result),
          ENDINGS[overruled ? "ruling" : result.ending],
          date(result.endedAt),
          overruled && "scores are as played",
        ]
          .filter(Boolean)
          .join(" · "),
      ),
      h("ol.podium", podium),
      h("div.row.centre", playAgainButton(session, result), replays),
    ),
    statistics(result),
    h(
      "div.tiles.wide",
      result.rounds.map((round) => hullChart(round, result.teams)),
    ),
  );
}
