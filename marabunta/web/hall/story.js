/** What the hall is told of one tournament, as it stands. */
import { bracketBoards, podiumBoard, roundBoard, tableBoard } from "./boards.js";
import { roundIn } from "./facts.js";

/** @typedef {import("./facts.js").Facts} Facts */
/** @typedef {import("./programme.js").Content} Content */

/** @param {Api.Tournament} tournament @param {Facts} facts */
const overall = (tournament, facts) =>
  tournament.format === "knockout" ? bracketBoards(tournament, facts) : [tableBoard(tournament)];

/** @param {Api.Tournament} tournament @param {number} number @param {Facts} facts */
function round(tournament, number, facts) {
  const found = roundIn(tournament, number);
  return found ? [roundBoard(tournament, found, facts)] : [];
}

/**
 * What is told once, in order. Only the latest round is in it, so a hall that falls behind skips to the present.
 * @param {Api.Tournament} tournament @param {Facts} facts @param {Set<string>} seen the games that the hall has watched
 * @returns {Content[]}
 */
export function news(tournament, facts, seen) {
  const { name, state, format, podium, decidingGame } = tournament;
  const number = tournament.round?.number ?? 1;
  if (state === "finished") {
    const results = format === "knockout" ? [] : round(tournament, number, facts);
    const boards = [...results, podiumBoard(tournament), ...overall(tournament, facts)];
    const missed =
      decidingGame && !seen.has(decidingGame) ? [{ key: `missed:${decidingGame}`, replay: decidingGame }] : [];
    return [...missed, { key: `end:${name}:${podium}:${decidingGame}`, boards }];
  }
  // A name may be used again after a rehearsal, but a game's id never is.
  const last = roundIn(tournament, number - 1)?.pairings.flatMap(({ games }) => games.at(-1)?.match ?? [])[0];
  const summary = {
    key: `results:${last}`,
    boards: [...round(tournament, number - 1, facts), ...overall(tournament, facts)],
  };
  const draw = { key: `draw:${name}:${number}:${last}`, boards: round(tournament, number, facts) };
  return last ? [summary, draw] : [draw];
}

/** What goes round while there is no game to show. @param {Api.Tournament} tournament @param {Facts} facts @returns {Content[]} */
export function standby(tournament, facts) {
  const number = tournament.round?.number ?? 1;
  const past = number > 1 ? [...round(tournament, number - 1, facts), ...overall(tournament, facts)] : [];
  const boards =
    tournament.state === "finished"
      ? [podiumBoard(tournament), ...overall(tournament, facts)]
      : [...round(tournament, number, facts), ...past];
  return boards.map((board) => ({ key: `standby:${tournament.name}:${board.title}`, boards: [board] }));
}
