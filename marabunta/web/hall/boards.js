/** The projector's still screens. Each is plain data and a way to draw it, so that it is redrawn only when it changes. */
import { publicHost } from "../lib/address.js";
import { h } from "../lib/dom.js";
import { number, phrase, t } from "../lib/language.js";
import { hasEarned, rankBadge } from "../lib/listings.js";
import { matchTitle } from "../lib/words.js";
import { swarm } from "../lobby/swarm.js";
import { ladderStatus, ranked } from "../standings/ladder.js";
import { bracket, bracketRounds, roundName } from "../standings/pairings.js";
import { roundOf } from "../standings/tournament.js";
import { bracketCard, drawCard, pairingCard } from "./cards.js";

/**
 * @typedef {object} Board
 * @property {string} kind @property {string} subject @property {string} title
 * @property {unknown} data @property {() => Child} draw
 * @property {string} [legend] @property {string} [tournament] whose state is told beside it
 * @property {number} [pages] how many pages' time it stays up, if more than one
 */
/** @typedef {import("./facts.js").Facts} Facts */
/** @typedef {{stage: Api.Stage, pairings: Api.Pairing[]}} Round */
/** @typedef {{rank: number | null, medal: boolean, team: string, detail: string, figure: string}} Line */

/** The pairings in the first column of a page of a bracket. */
const BRACKET_ROWS = 4;
const PODIUM_PAGES = 3;

/** @param {import("./cards.js").Card[]} cards */
function cardList(cards) {
  const size = cards.length <= 2 ? "large" : cards.length <= 8 ? "medium" : "small";
  return { data: cards, draw: () => h("ol.paged.pairings", { class: size }, cards.map(drawCard)) };
}

/** @param {Line[]} lines */
function lineList(lines) {
  /** @param {Line} line */
  const row = ({ rank, medal, team, detail, figure }) =>
    h("li", rankBadge(rank, medal), h("bdi", team), h("span.detail", detail), h("b", figure));
  return { data: lines, draw: () => h("ol.paged.lines", { class: lines.length <= 10 && "few" }, lines.map(row)) };
}

/** A bye is named, or its point would seem to come from nowhere.
 * @param {Pick<Api.Standing, "wins" | "draws" | "losses" | "byes">} row */
const record = ({ wins, draws, losses, byes }) =>
  `${byes ? `${t("board.byes", { count: byes })} · ` : ""}${wins}–${draws}–${losses}`;

/** @param {Api.Tournament} tournament */
const about = ({ name }) => ({ subject: name, tournament: name });

/** @param {Api.Tournament} tournament @param {Round} round @param {Facts} facts @returns {Board} */
export function roundBoard(tournament, { stage, pairings }, facts) {
  const kind = pairings.every(({ decided }) => decided) ? "results" : "pairings";
  const round = roundOf(tournament, stage);
  // Byes come last: a large knockout opens with more of them than games.
  const shown = pairings.filter(({ teams }) => teams.length).sort((a, b) => b.teams.length - a.teams.length);
  const cards = shown.map((pairing) => pairingCard(pairing, tournament.bestOf, facts));
  return {
    kind,
    ...about(tournament),
    title: stage.name === "final" && kind === "pairings" ? round : t(`board.round.${kind}`, { round }),
    ...cardList(cards),
  };
}

/** @param {Api.Tournament} tournament @returns {Board} */
export function tableBoard(tournament) {
  const finished = tournament.state === "finished";
  const lines = tournament.standings.map((row, index) => ({
    rank: index + 1,
    medal: finished ? tournament.podium.includes(row.team) : hasEarned(row),
    team: row.team,
    detail: row.status && row.status !== "present" ? t(`entry.${row.status}`) : record(row),
    figure: number(row.points ?? 0),
  }));
  const title = t(finished ? "board.finalTable" : "tournament.table");
  return { kind: "table", ...about(tournament), title, legend: t("board.tableLegend"), ...lineList(lines) };
}

/** Three rounds, from the present one or to the final: in halves if need be, and none while it is larger still.
 * @param {Api.Tournament} tournament @param {Facts} facts @returns {Board[]} */
export function bracketBoards(tournament, facts) {
  const start = Math.max(0, Math.min((tournament.round?.number ?? 1) - 1, tournament.totalRounds - 3));
  const rounds = bracketRounds(tournament).slice(start, start + 3);
  const parts = Math.ceil(rounds[0].pairings.length / BRACKET_ROWS);
  const card = (/** @type {Api.Pairing} */ pairing) => bracketCard(pairing, tournament.bestOf, facts);
  return Array.from({ length: parts > 2 ? 0 : parts }, (_, part) => {
    const share = rounds.map(({ stage, pairings }) => {
      const size = pairings.length / parts;
      return { stage, pairings: pairings.slice(part * size, (part + 1) * size) };
    });
    return {
      kind: "tree",
      ...about(tournament),
      title: t(parts === 1 ? "tournament.bracket" : part ? "board.lowerHalf" : "board.upperHalf"),
      data: share.map(({ stage, pairings }) => [roundName(stage), pairings.map(card)]),
      draw: () => bracket(share, (pairing) => drawCard(card(pairing))),
    };
  });
}

/** @param {Api.Tournament} tournament @returns {Board} */
export function podiumBoard(tournament) {
  const { podium, champion } = tournament;
  /** @param {string} team @param {number} index */
  const step = (team, index) =>
    h("li", !index && h("small", t("tournament.champion")), h("bdi", team), h("b", index + 1));
  const draw = () => (champion ? h("ol.steps", podium.map(step)) : h("p.invitation", t("board.noChampion")));
  return { kind: "honours", ...about(tournament), title: t("board.podium"), data: podium, draw, pages: PODIUM_PAGES };
}

/** @param {Api.Ladder} ladder @returns {Board} */
export function ladderBoard({ status, rows }) {
  const lines = ranked(rows).map(({ rank, played, team, version, rating }) => ({
    ...{ rank, team, medal: played > 0 },
    detail: version === null ? "" : `v${version}`,
    figure: String(rating),
  }));
  const legend = t("board.ladderLegend", { address: `${publicHost()}/team` });
  return { kind: "ladder", subject: ladderStatus(status), title: t("ladder.title"), legend, ...lineList(lines) };
}

/** Practice earns no medal. @param {Api.Standing[]} standings @returns {Board} */
export function practiceBoard(standings) {
  const lines = standings.map((row, i) => ({
    rank: i + 1,
    medal: false,
    team: row.team,
    detail: "",
    figure: record(row),
  }));
  const words = { subject: t("board.practice"), title: t("standings.allMatches"), legend: t("board.recordLegend") };
  return { kind: "practice", ...words, ...lineList(lines) };
}

/** Official matches that were reserved by hand. @param {Wire.Room[]} rooms @returns {Board} */
export function upcomingBoard(rooms) {
  const cards = rooms.map((room) => ({
    sides: [...room.players, ...room.awaited].map((team) => ({
      team,
      figure: room.awaited.includes(team) ? t("board.awaited") : "",
      mark: "",
    })),
    remark: matchTitle(room),
  }));
  return { kind: "upcoming", subject: "Marabunta", title: t("board.upcoming"), ...cardList(cards) };
}

/** @returns {Board} */
export function welcomeBoard() {
  const invitation = () => h("p.invitation", phrase("board.join", { address: h("strong", publicHost()) }));
  const draw = () => [swarm(), h("p.wordmark", "Marabunta"), invitation()];
  return { kind: "welcome", subject: "", title: "", data: publicHost(), draw };
}
