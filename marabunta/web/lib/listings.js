/** The lists of matches and teams that several pages show. */
import { fill, h } from "./dom.js";
import { get } from "./http.js";
import { route } from "./shell.js";
import { button, table, tag } from "./widgets.js";
import { date, ENDINGS, matchTitle } from "./words.js";

const PAGE = 30;

/** @param {string} team */
export const teamLink = (team) => h("a", { href: `/standings${route("team", team)}` }, h("bdi", team));

/** @param {string} label @param {"watch" | "result" | "replay"} view @param {string} id */
export const matchLink = (label, view, id) => h("a.button", { href: `/${route(view, id)}` }, label);

/** @param {Wire.Outcome} outcome */
export function scoreLine({ teams, winner }) {
  const entries = teams.map(({ name, score }) =>
    h("span", { class: name === winner && "won" }, h("bdi", name), h("b", score)),
  );
  return h("span.scoreline", entries);
}

export const MATCH_COLUMNS = ["Ended", "Match", "Score", "Ending"];

/** @param {Api.MatchSummary} match @returns {Child[]} */
export function matchCells(match) {
  const ending = [ENDINGS[match.ending], match.corrected && tag("corrected", "warn")];
  return [h("time", date(match.endedAt)), matchTitle(match), scoreLine(match), ending];
}

/**
 * Past matches, newest first, a page at a time.
 * @param {Record<string, string>} filter @param {(match: Api.MatchSummary) => Child} actions
 */
export async function pastMatches(filter, actions) {
  const list = h("div.stack");
  /** @type {Api.MatchSummary[]} */
  const matches = [];
  async function more() {
    const page = await get("matches", { ...filter, limit: String(PAGE), before: matches.at(-1)?.id ?? "" });
    matches.push(...page);
    const rows = matches.map((match) => [...matchCells(match), h("div.row.end.tight", actions(match))]);
    const older = page.length === PAGE && button("Older matches", more);
    fill(list, table([...MATCH_COLUMNS, ""], rows, "No match has ended yet."), older);
  }
  await more();
  return list;
}

const TIE_BREAKS = /** @type {const} */ ([
  ["opponents", "#Opponents’ points"],
  ["mutual", "#Head to head"],
  ["games", "#Games ±"],
  ["damage", "#Damage"],
]);

/** @param {Api.Standing[]} standings */
export function standingsTable(standings, withTieBreaks = false) {
  const points = standings.some((row) => row.points !== undefined);
  const rated = standings.some((row) => row.rating !== undefined);
  const ties = TIE_BREAKS.filter(([key]) => withTieBreaks && standings[0]?.[key] !== undefined);
  const columns = ["#Rank", "Team", "#Played", "#Won", "#Drawn", "#Lost", points && "#Points", rated && "#Rating"];
  const rows = standings.map((row, index) => [
    h("span.rank", { "data-rank": row.played > 0 && index + 1 }, index + 1),
    teamLink(row.team),
    ...[row.played, row.wins, row.draws, row.losses],
    ...(points ? [h("b", row.points ?? 0)] : []),
    ...(rated ? [h("b", row.rating?.toFixed(1))] : []),
    ...ties.map(([key]) => row[key]),
  ]);
  return h(
    "div.standings",
    table(
      [...columns.filter((name) => name !== false), ...ties.map(([, title]) => title)],
      rows,
      "No match has counted yet.",
    ),
  );
}
