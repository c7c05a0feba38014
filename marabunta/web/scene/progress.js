/** The public state of a match, followed the same way by players, spectators and replays. */
import { t } from "../lib/language.js";
import { clock } from "../lib/words.js";

/** @param {string} who @param {Wire.Turn | null} before @param {Wire.TurnCause} cause @param {Wire.Turn} turn */
function explain(who, before, cause, turn) {
  const lost = (before?.clocksMs[who] ?? 0) - turn.clocksMs[who];
  switch (cause) {
    case "idle":
      return t("turn.idle", { who });
    case "offline":
      return lost > 0 ? t("turn.offlineLost", { who, time: clock(lost) }) : t("turn.offline", { who });
    case "clock_spent":
      return t("turn.spent", { who });
    case "resumed":
      return t("turn.resumed");
    case "acted":
      if (before?.number !== turn.number || turn.phase !== "OPERATIONS") return "";
      return t(before.phase === "OPERATIONS" ? "turn.attacked" : "turn.supplied", { who });
    default:
      return "";
  }
}

/** @param {Wire.Match} match @param {number} now @returns {Progress} */
export function startProgress(match, now) {
  const turns = { turnAt: now, turnNotes: new Map(), lastTurn: match.turn };
  return { match, matchAt: now, ...turns, roundWinner: undefined, result: null };
}

/**
 * The progress after a notice. The old one is left as it was, so a replay can return to it.
 * @param {Progress} progress @param {Wire.Incoming} notice @param {number} now @returns {Progress}
 */
export function advance(progress, notice, now) {
  const { match } = progress;
  switch (notice.type) {
    case "match.stateChanged":
    case "spectate.stateChanged": {
      const { turn, state } = notice.match;
      // A snapshot comes just before the notice that says why the turn passed, and would hide whose it was.
      const lastTurn = match.turn?.number === turn?.number ? progress.lastTurn : match.turn;
      const roundWinner = state === "ROUND_ENDING" ? progress.roundWinner : undefined;
      return { ...progress, matchAt: now, turnAt: now, match: notice.match, lastTurn, roundWinner };
    }
    case "match.tally":
      return { ...progress, match: { ...match, players: notice.players } };
    case "objective.changed":
      return { ...progress, match: { ...match, points: notice.points } };
    case "turn.changed": {
      const { turn, cause } = notice;
      const who = progress.lastTurn?.player ?? turn.player;
      const said = explain(who, progress.lastTurn, cause, turn);
      // Bots play their turns in an instant, so an explanation stays until its own player acts.
      const turnNotes = new Map(progress.turnNotes);
      if (said) turnNotes.set(who, said);
      else if (cause === "acted") turnNotes.delete(who);
      return { ...progress, match: { ...match, turn }, turnAt: now, lastTurn: turn, turnNotes };
    }
    case "round.ended":
      return { ...progress, roundWinner: notice.winner };
    case "match.ended":
      return { ...progress, result: notice.result };
    default:
      return progress;
  }
}

/** What is left of a timer that showed `ms` at `since`.
 * @param {Progress} progress @param {number} ms @param {number} since @param {number} now */
export const timeLeft = ({ match }, ms, since, now) => Math.max(0, match.paused ? ms : ms - Math.max(0, now - since));

/** What is left of the countdown, round or intermission, if it is timed. @param {Progress} progress @param {number} now */
export function roundLeft(progress, now) {
  const { leftMs } = progress.match;
  return leftMs === null ? null : timeLeft(progress, leftMs, progress.matchAt, now);
}
