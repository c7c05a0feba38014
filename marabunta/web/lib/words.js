/** How numbers, times and the protocol's terms are put to people. */

/** @param {number} ms */
export function clock(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

const DATE = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" });

/** @param {number} seconds since 1970 */
export const date = (seconds) => DATE.format(seconds * 1000);

/** @param {number} amount @param {string} one @param {string} [many] */
export const count = (amount, one, many = `${one}s`) => `${amount} ${amount === 1 ? one : many}`;

/** @param {Wire.Cell} cell */
export const vector = (cell) => `[${cell.map((part) => +part.toFixed(2)).join(", ")}]`;

/** "house/hunter:2" is "hunter #2". @param {string} name */
export const vesselLabel = (name) => name.replace(/^house\//, "").replace(/:(\d+)$/, " #$1");

/** @param {{mode: string, label: string | null}} match */
export const matchTitle = ({ mode, label }) => (label ? `${label} · ${mode}` : mode);

export const AXES = ["x", "y", "z", "w"];

/** @type {Record<Wire.Ending, string>} */
export const ENDINGS = {
  elimination: "by elimination",
  time: "on time",
  surrender: "by surrender",
  abandoned: "abandoned",
  forfeit: "by forfeit",
  ruling: "by the organiser’s ruling",
  aborted: "aborted by the organiser",
  failed: "stopped by a server fault",
  void: "voided by the organiser",
};

/** @param {Pick<Wire.Outcome, "winner" | "ending">} outcome of a match or a round */
export function verdict({ winner, ending }) {
  if (["aborted", "failed", "void"].includes(ending)) return "No result";
  return winner === null ? "Draw" : `${winner} wins`;
}

/** @type {Record<Wire.Cause, string>} */
export const CAUSES = {
  torpedo: "torpedo",
  laser: "laser",
  mine: "mine",
  autodestruction: "self-destruct",
  collision: "collision",
  asteroid: "asteroid",
  penalty: "penalty",
  surrender: "surrender",
};

/** @param {Wire.Room} room */
export function roomStatus(room) {
  if (room.paused) return "paused";
  if (room.kind === "bench") return "between games";
  if (room.state !== "MATCH_STARTING") return "live";
  if (room.awaited.length) return `waiting for ${room.awaited.join(", ")}`;
  return room.kind === "arena" ? `${room.players.length} queued` : `${room.players.length} of ${room.seats} seats`;
}

/** @param {Wire.Mode} mode */
export function modeSummary(mode) {
  const seats = mode.minSeats === mode.maxSeats ? mode.seats : `${mode.minSeats} to ${mode.maxSeats}`;
  const sides = mode.teams.length ? `${mode.teams.length} teams` : null;
  const length = mode.maxRounds > 1 ? `first to ${mode.scoreLimit}` : "one round";
  const pace = mode.turnBased ? "by turns" : mode.roundSeconds && clock(mode.roundSeconds * 1000);
  return [`${seats} players`, sides, length, pace].filter(Boolean).join(" · ");
}
