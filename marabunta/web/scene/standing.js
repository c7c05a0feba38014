/** Who would take the round if it ended now, and why. It follows the server's ranking, in match/objectives.py. */
import { t } from "../lib/language.js";

/** @typedef {"survival" | "points" | "damage" | "share" | "hull"} Measure */

/** @param {Wire.Match} match @param {string} team @returns {Record<Measure, number>} */
function measure(match, team) {
  const players = match.players.filter((player) => player.team === team);
  const sum = (/** @type {(player: Wire.Player) => number} */ part) =>
    players.reduce((total, player) => total + part(player), 0);
  const hull = sum(({ hp }) => hp);
  return {
    survival: +(hull > 0),
    points: Object.hasOwn(match.points, team) ? match.points[team] : 0,
    damage: sum(({ roundDamage }) => roundDamage),
    share: hull / (sum(({ maxHp }) => maxHp) || 1),
    hull,
  };
}

/** What ranks the teams, first things first. A round with no end of its own is decided by who lasts.
 * @param {Wire.Match} match @returns {["points" | "damage" | "hull", ...Measure[]]} */
function measuresOf({ leftMs, turn, state, targetPoints }) {
  if (targetPoints !== null) return ["points", "damage", "share"];
  return state === "ROUND_ONGOING" && leftMs === null && !turn ? ["hull"] : ["damage", "share"];
}

/**
 * `figure` names the number that decides, and `values` holds it by team. `leader` is null while the best are level,
 * and `reason` is what parts it from the next: the figure, or a tie-break. `words` says all that in a sentence.
 * @param {Progress} progress
 */
export function standing({ match }) {
  const measures = measuresOf(match);
  const [figure] = measures;
  const teams = match.teams.map(({ name }) => ({ name, ...measure(match, name) }));
  /** @param {Record<Measure, number>} a @param {Record<Measure, number>} b */
  const parting = (a, b) => /** @type {Measure[]} */ (["survival", ...measures]).find((each) => a[each] !== b[each]);
  const [best, next] = teams.toSorted((a, b) => {
    const by = parting(a, b);
    return by ? b[by] - a[by] : 0;
  });
  const reason = (next && parting(best, next)) ?? null;
  return {
    figure,
    values: Object.fromEntries(teams.map((team) => [team.name, team[figure]])),
    target: match.targetPoints,
    leader: reason && best.name,
    reason,
    words: reason ? t(`lead.${reason}`, { team: best.name }) : t("lead.level"),
  };
}
