/** A match's result. */
import { chart } from "../lib/chart.js";
import { h } from "../lib/dom.js";
import { get, matchPath } from "../lib/http.js";
import { number, t } from "../lib/language.js";
import { matchLink, remarks, teamLink } from "../lib/listings.js";
import { badge, emblem, looksOf } from "../lib/looks.js";
import { note, panel, table, tag } from "../lib/widgets.js";
import { clock, date, endingNow, endingText, matchTitle, verdict } from "../lib/words.js";
import { recall } from "../lobby/recall.js";
import { anotherGame } from "./again.js";

/** @typedef {import("./session.js").Session} Session */

/** @param {{teams: Wire.Team[], players: Wire.Entrant[]}} match */
export function statistics({ teams, players }) {
  const lookOf = looksOf(teams);
  const rows = players.map(({ name, team, status, stats }) => [
    h("span.row.tight", badge(name, lookOf(team)), status !== "playing" && tag(t(`player.${status}`), "warn")),
    ...[stats.kills, stats.losses, stats.shots, stats.damageDealt, stats.damageTaken],
  ]);
  const figures = [t("result.kills"), t("result.losses"), t("result.shots"), t("result.dealt"), t("result.taken")];
  const columns = [t("result.player"), ...figures.map((title) => `#${title}`)];
  return panel(t("result.statistics"), table(columns, rows, t("result.nobody")));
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
  const title = `${verdict(round)}, ${endingText(round.ending)}`;
  return panel(
    t("hud.round", { number: round.number }),
    note(title),
    chart(t("stat.hull"), series, { label: clock, stepped: true }),
  );
}

/** @param {Session} session @param {string} id @param {AbortSignal} signal */
export async function resultView(session, id, signal) {
  await session.ready();
  /** @type {[Wire.Result, Api.MatchSummary]} */
  const [result, summary] = await Promise.all([get(matchPath(id)), get(`${matchPath(id)}/summary`)]);
  const lookOf = looksOf(result.teams);
  const winner = result.winner === null ? null : lookOf(result.winner);
  const ending = endingNow(result);
  const { buttons, remark } = anotherGame(session, result, signal);
  // One round for beacons is told by its points: its score is only 1 or 0.
  const points = result.rounds.length === 1 ? result.rounds[0].points : {};
  const podium = result.teams
    .toSorted((a, b) => a.rank - b.rank)
    .map(({ name, score, rank }) => {
      const figure = Object.hasOwn(points, name)
        ? [h("b", number(points[name])), h("small", t("figure.points"))]
        : h("b", score);
      return h("li", { "--team": lookOf(name).colour }, h("small", t("result.rank", { rank })), figure, teamLink(name));
    });
  const replays = result.rounds.length > 0 && [
    matchLink(t("result.replay"), "replay", id),
    h("a.button", { href: `/api/${matchPath(id)}/replay`, download: `${id}.jsonl.gz` }, t("result.download")),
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
        [matchTitle(result), endingText(ending), date(result.endedAt), result.corrected && t("result.asPlayed")]
          .filter(Boolean)
          .join(" · "),
      ),
      remarks(summary).map((text) => text && note(text)),
      h("ol.podium", podium),
      h("div.row.centre", buttons, replays),
      remark,
    ),
    statistics(result),
    h(
      "div.tiles.wide",
      result.rounds.map((round) => hullChart(round, result.teams)),
    ),
  );
}
