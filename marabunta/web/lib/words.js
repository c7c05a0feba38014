/** How numbers, times and the protocol's terms are put to people. */
import { isPhrase, LOCALE, list, t } from "./language.js";

/** @param {number} ms */
export function clock(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

const DATE = new Intl.DateTimeFormat(LOCALE, { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" });

/** @param {number} seconds since 1970 */
export const date = (seconds) => DATE.format(seconds * 1000);

/** @param {Wire.Cell} cell */
export const vector = (cell) => `[${cell.map((part) => +part.toFixed(2)).join(", ")}]`;

/** "house/hunter:2" is "hunter #2". @param {string} name */
export const vesselLabel = (name) => name.replace(/^house\//, "").replace(/:(\d+)$/, " #$1");

/** @param {{mode: string, label: string | null}} match */
export const matchTitle = ({ mode, label }) => (label ? `${label} · ${mode}` : mode);

export const AXES = ["x", "y", "z", "w"];

/** @param {Wire.Ending} ending */
export const endingText = (ending) => t(`ending.${ending}`);

/** A ruling keeps the ending that was played on record, but is now what decides.
 * @param {Pick<Wire.Result, "ending" | "corrected">} result @returns {Wire.Ending} */
export const endingNow = ({ ending, corrected }) => (corrected && ending !== "void" ? "ruling" : ending);

/** @param {Pick<Wire.Outcome, "winner" | "ending">} outcome of a match or a round */
export function verdict({ winner, ending }) {
  if (["aborted", "failed", "void", "called_away"].includes(ending)) return t("verdict.none");
  return winner === null ? t("verdict.draw") : t("verdict.wins", { team: winner });
}

/** @param {Wire.Cause} cause */
export const causeText = (cause) => t(`cause.${cause}`);

/** The stats, in the order that a fleet gives them. */
export const STATS = /** @type {const} */ (["hull", "attack", "speed", "radar"]);

/** @param {Wire.Stats} stats */
export const statsText = (stats) => STATS.map((name, index) => `${t(`stat.${name}`)}\u00a0${stats[index]}`).join(" · ");

/** Beacons go by letters, since vessels go by numbers. @param {number} index */
export const beaconName = (index) => String.fromCharCode(65 + index);

/** @param {Wire.Room} room */
export function roomStatus({ paused, kind, state, awaited, players, seats, outage }) {
  if (paused) return t("status.paused");
  if (outage) return t("status.outage");
  if (kind === "bench") return t("status.bench");
  if (state !== "MATCH_STARTING") return t("status.live");
  if (awaited.length) return t("status.awaiting", { teams: list(awaited) });
  if (kind === "arena") return t("status.queued", { count: players.length });
  return t("status.seats", { taken: players.length, seats });
}

/** @param {Wire.Mode} mode */
export function modeSummary(mode) {
  const { minSeats: least, maxSeats: most } = mode;
  const seats = least === most ? t("mode.players", { count: most }) : t("mode.playerRange", { least, most });
  const sides = mode.teams.length > 0 && t("mode.teams", { count: mode.teams.length });
  const single = mode.targetPoints ? t("mode.beacons", { count: mode.targetPoints }) : t("mode.oneRound");
  const length = mode.maxRounds > 1 ? t("mode.firstTo", { count: mode.scoreLimit }) : single;
  const pace = mode.turnBased ? t("mode.byTurns") : mode.roundSeconds && clock(mode.roundSeconds * 1000);
  return [seats, sides, length, pace].filter(Boolean).join(" · ");
}

/** A moment of a replay, to a tenth of a second. @param {number} ms */
export const moment = (ms) => `${clock(Math.floor(ms / 1000) * 1000)}.${Math.floor(ms / 100) % 10}`;

/** A command as a bot's author would write it, in short. @param {Wire.Command} command */
export function commandText(command) {
  const detail = "direction" in command ? vector(command.direction) : "message" in command ? command.message : "";
  return `${command.type} ${detail}`.trim();
}

/** A format with no words of its own goes by its name. @param {string} format */
export function formatName(format) {
  const key = `format.${format}`;
  return isPhrase(key) ? t(key) : format;
}
