/** The ladder as everyone sees it. */
import { h } from "../lib/dom.js";
import { isPhrase, t } from "../lib/language.js";
import { columns, matchLink, RECORD_COLUMNS, rankBadge, teamLink } from "../lib/listings.js";
import { note, panel, table } from "../lib/widgets.js";
import { date } from "../lib/words.js";

const LATEST_GAMES = 5;

/** @param {Api.LadderStatus} status */
export function ladderStatus({ state, mode, opensAt, freezesAt }) {
  const times = [
    opensAt && t("ladder.opensAt", { date: date(opensAt) }),
    freezesAt && t("ladder.freezesAt", { date: date(freezesAt) }),
  ];
  return [t(`ladder.state.${state}`), mode, ...times].filter(Boolean).join(" · ");
}

/** @param {Api.LadderSide} side */
export const sideName = ({ team, version }) => (version === null ? team : `${team} v${version}`);

/** @param {Api.LadderGame} game */
export function gameEnding({ ending }) {
  const key = `ending.${ending}`;
  return isPhrase(key) ? t(key) : ending;
}

/** House bots are landmarks, and take no rank. @param {Api.LadderRow[]} rows */
export function ranked(rows) {
  let teams = 0;
  return rows.map((row) => ({ ...row, rank: row.house ? null : ++teams }));
}

/** @param {Api.LadderGame} game */
function gameLine(game) {
  const sides = game.sides.map((side, seat) => h("bdi", { class: seat === game.winner && "won" }, sideName(side)));
  const when = note([date(game.at), gameEnding(game)].join(" · "));
  return h(
    "li.room",
    h("div", h("span.scoreline", sides), when),
    game.replay && matchLink(t("listing.replay"), "replay", game.id),
  );
}

/** @param {Api.Ladder} ladder */
export function ladderPanel({ status, rows }) {
  const lines = ranked(rows).map((row) => [
    rankBadge(row.rank, row.played > 0),
    row.house ? h("i.note", row.team) : [teamLink(row.team), h("span.note", ` v${row.version}`)],
    ...[row.played, row.wins, row.draws, row.losses],
    [h("b", row.rating), h("span.note", ` ±${row.deviation}`)],
  ]);
  const head = [...RECORD_COLUMNS, ...columns([], ["listing.rating"])];
  return panel(
    t("ladder.title"),
    h("div.row.spread", note(ladderStatus(status)), h("a.button", { href: "/team" }, t("ladder.submit"))),
    h("div.standings", table(head, lines, t("ladder.empty"))),
  );
}

/** @param {Api.Ladder} ladder */
export const latestGames = ({ games }) =>
  games.length > 0 && panel(t("ladder.latest"), h("ul.rooms", games.slice(0, LATEST_GAMES).map(gameLine)));
