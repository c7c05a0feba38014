/** The lists of matches and teams that several pages show. */
import { h, refresh } from "./dom.js";
import { get } from "./http.js";
import { number, t } from "./language.js";
import { route } from "./shell.js";
import { button, note, table, tag } from "./widgets.js";
import { date, endingText, matchTitle, verdict } from "./words.js";

/** @typedef {import("./language.js").Phrase} Phrase */

const MATCHES_A_PAGE = 30;
const OUTCOME_TONES = { win: "good", draw: "", loss: "warn" };

/** A table's headings. @param {Phrase[]} words @param {Phrase[]} [numbers] which come after them */
export const columns = (words, numbers = []) => [...words.map((key) => t(key)), ...numbers.map((key) => `#${t(key)}`)];

/** @param {[string, string | number][]} amounts each with its label */
export const figures = (amounts) =>
  h(
    "ol.podium",
    amounts.map(([label, amount]) => h("li", h("small", label), h("b", amount))),
  );

/** @param {string} team */
export const teamLink = (team) => h("a", { href: `/standings${route("team", team)}` }, h("bdi", team));

/** @param {string} label @param {"watch" | "result" | "replay"} view @param {string} id */
export const matchLink = (label, view, id) => h("a.button", { href: `/${route(view, id)}` }, label);

/** @param {keyof typeof OUTCOME_TONES} outcome */
export const outcomeTag = (outcome) => tag(t(`outcome.${outcome}`), OUTCOME_TONES[outcome]);

/** @param {Api.Stage} stage */
export const stageName = ({ name, number }) => t(`stage.one.${name}`, { number });

/** @param {number | null} rank @param {boolean} earned whether it may have a medal */
export const rankBadge = (rank, earned) => h("span.rank", { "data-rank": earned && rank }, rank);

/** @param {Api.MatchSummary} match */
function scoreLine({ teams, winner, points }) {
  const entries = teams.map(({ name, score }) =>
    h("span", { class: name === winner && "won" }, h("bdi", name), h("b", points?.[name] ?? score)),
  );
  return h("span.scoreline", entries);
}

/** What a score and an ending leave unsaid. @param {Api.MatchSummary} match */
export function remarks({ teams, winner, ending, excluded, ruling, round }) {
  const level = winner !== null && teams.every(({ score }) => score === teams[0].score);
  const before = ruling && verdict({ winner: ruling.winnerBefore, ending: ruling.endingBefore });
  return [
    ending === "forfeit" && t(winner ? "remark.walkover" : "remark.nobodyCame", { team: winner ?? "" }),
    level && ending !== "forfeit" && t("remark.level", { team: winner }),
    !winner && !excluded && ending !== "forfeit" && t(round && round.name !== "round" ? "remark.tie" : "remark.draw"),
    excluded && t(`remark.excluded.${excluded}`),
    before && t("remark.ruling", { date: date(ruling.at), before, reason: ruling.reason ?? "" }),
  ];
}

export const MATCH_COLUMNS = columns(["listing.ended", "listing.match", "listing.score", "listing.ending"]);

/** @param {Api.MatchSummary} match @returns {Child[]} */
export function matchCells(match) {
  const marks = [
    match.corrected && tag(t("listing.corrected"), "warn"),
    !match.counts && tag(t(match.excluded === "displaced" ? "listing.displaced" : "listing.uncounted"), "warn"),
  ];
  return [
    h("time", date(match.endedAt)),
    [matchTitle(match), match.round && note(stageName(match.round))],
    scoreLine(match),
    [h("div.row.tight", endingText(match.ending), marks), remarks(match).map((text) => text && note(text))],
  ];
}

/** The place in a list that the server gives newest first, a page at a time. */
export class Pager {
  /** @type {string[]} */
  #cursors = [];
  #size;
  #turned;

  /** @param {number} size of a full page @param {() => unknown} turned */
  constructor(size, turned) {
    this.#size = size;
    this.#turned = turned;
  }

  /** The id that this page follows. Empty for the first. */
  get before() {
    return this.#cursors.at(-1) ?? "";
  }

  /** @param {{id: string}[]} page */
  buttons(page) {
    const turn = (/** @type {string[]} */ cursors) => () => {
      this.#cursors = cursors;
      return this.#turned();
    };
    const last = page[this.#size - 1];
    return h(
      "div.row.spread",
      this.before && button(t("listing.newer"), turn(this.#cursors.slice(0, -1))),
      last && button(t("listing.older"), turn([...this.#cursors, last.id]), { class: "push" }),
    );
  }
}

/**
 * Past matches, a page at a time. `load` brings the page that is shown up to date.
 * @param {Record<string, string>} filter @param {string[]} head @param {(match: Api.MatchSummary) => Child[]} cells
 */
export function matchPages(filter, head, cells) {
  const [list, pager] = [h("div.stack"), new Pager(MATCHES_A_PAGE, load)];
  async function load() {
    const { before } = pager;
    /** @type {Api.MatchSummary[]} */
    const matches = await get("matches", { ...filter, limit: String(MATCHES_A_PAGE), before });
    if (before !== pager.before) return;
    refresh(list, matches, () => [table(head, matches.map(cells), t("listing.noMatch")), pager.buttons(matches)]);
  }
  return { list, load };
}

/** @param {Record<string, string>} filter @param {(match: Api.MatchSummary) => Child} actions */
export async function pastMatches(filter, actions) {
  /** @param {Api.MatchSummary} match */
  const cells = (match) => [...matchCells(match), h("div.row.end.tight", actions(match))];
  const { list, load } = matchPages(filter, [...MATCH_COLUMNS, ""], cells);
  await load();
  return list;
}

/** Whether a place in a table is more than an accident of seeding. @param {Api.Standing} row */
export const hasEarned = ({ played, status }) => played > 0 && (status ?? "present") === "present";

/** The figures that only some tables have, in their order. */
const FIGURES = /** @type {const} */ (["byes", "points", "rating", "opponents", "mutual", "games", "damage"]);

/** @param {Api.Standing} row @param {(typeof FIGURES)[number]} figure */
function figureCell(row, figure) {
  const value = row[figure];
  const text = typeof value === "number" ? number(value, figure === "rating" ? 1 : undefined) : "–";
  return figure === "points" || figure === "rating" ? h("b", text) : text;
}

/** @param {Api.Standing[]} standings @param {number} [above] how many teams come before these */
export function standingsTable(standings, above = 0) {
  const shown = FIGURES.filter((key) => standings.some((row) => (key === "byes" ? row.byes : row[key] !== undefined)));
  const rows = standings.map((row, index) => [
    rankBadge(above + index + 1, hasEarned(row)),
    [teamLink(row.team), row.status && row.status !== "present" && [" ", tag(t(`entry.${row.status}`), "warn")]],
    ...[row.played, row.wins, row.draws, row.losses],
    ...shown.map((figure) => figureCell(row, figure)),
  ]);
  const head = [...RECORD_COLUMNS, ...shown.map((figure) => `#${t(`column.${figure}`)}`)];
  return h("div.standings", table(head, rows, t("listing.noStandings")));
}

export const RECORD_COLUMNS = [
  `#${t("listing.rank")}`,
  ...columns(["listing.team"], ["listing.played", "listing.won", "listing.drawn", "listing.lost"]),
];
