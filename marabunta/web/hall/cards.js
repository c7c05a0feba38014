/** A pairing as the hall reads it: two names, their figures, and a word on how it stands. */
import { h } from "../lib/dom.js";
import { number, t } from "../lib/language.js";
import { clock, endingText } from "../lib/words.js";
import { decision, fateOf, winsOf } from "../standings/pairings.js";

/** @typedef {{team: string, figure: string, mark: string | false}} Side */
/** @typedef {{sides: Side[], remark: string}} Card */
/** @typedef {import("./facts.js").Facts} Facts */

/** @param {Api.LiveGame} game @returns {Card} */
export function liveCard({ sides, leftMs }) {
  const figure = sides.some(({ points }) => points !== null) ? "points" : "damage";
  const values = sides.map((side) => side[figure] ?? 0);
  const ahead = (/** @type {number} */ value) => values.filter((other) => other >= value).length === 1;
  return {
    sides: sides.map(({ team }, i) => ({ team, figure: number(values[i]), mark: ahead(values[i]) && "ahead" })),
    remark: [leftMs === null ? t("status.live") : clock(leftMs), t(`figure.${figure}`)].join(" · "),
  };
}

/** @param {Api.Pairing} pairing @param {number} bestOf @param {Facts} facts @returns {Card} */
export function pairingCard(pairing, bestOf, facts) {
  const live = !pairing.decided && facts.live.games.find(({ match }) => match === pairing.games.at(-1)?.match);
  return live ? liveCard(live) : resultCard(pairing, bestOf, facts);
}

/** A bracket has no room to say what a figure is, so live points would pass for a result.
 * @param {Api.Pairing} pairing @param {number} bestOf @param {Facts} facts @returns {Card} */
export function bracketCard(pairing, bestOf, facts) {
  const blank = pairing.games.at(-1)?.state === "running" ? t("status.live") : "";
  const { sides } = resultCard(pairing, bestOf, facts);
  return { sides: sides.map((side) => ({ ...side, figure: side.figure || blank })), remark: decision(pairing) };
}

/** A series shows the games won, and a single game its own score.
 * @param {Api.Pairing} pairing @param {number} bestOf @param {Facts} facts @returns {Card} */
function resultCard(pairing, bestOf, facts) {
  const { teams, games, decided, thirdPlace } = pairing;
  const last = games.at(-1);
  const series = bestOf > 1 && games.some(({ state }) => state === "finished");
  const sides = teams.map((team, side) => {
    const figure = series ? winsOf(pairing, team) : decided ? last?.scores?.[side] : undefined;
    return { team, figure: figure === undefined ? "" : number(figure), mark: fateOf(pairing, team) };
  });
  if (!decided && sides.length < 2) sides.push({ team: t("pairing.unknown"), figure: "", mark: "beaten" });
  const room = facts.lobby.rooms.find(({ id }) => id === last?.match);
  const absent = (/** @type {Side} */ side) => (room?.awaited.includes(side.team) ? t("board.awaited") : side.figure);
  const how = decision(pairing) || (decided && !series && last?.ending ? endingText(last.ending) : "");
  return {
    sides: sides.map((side) => ({ ...side, figure: absent(side) })),
    remark: [thirdPlace && t("stage.one.third place"), how].filter(Boolean).join(" · "),
  };
}

/** @param {Card} card */
export function drawCard({ sides, remark }) {
  const lines = sides.map(({ team, figure, mark }) => h("div.side", { class: mark }, h("bdi", team), h("b", figure)));
  return h("li", h("div.pairing", lines, remark && h("p.remark", remark)));
}
