/** A tournament's pairings, as cards: a round of them, or a knockout's bracket. */
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { teamLink } from "../lib/listings.js";
import { route } from "../lib/shell.js";
import { note, tag } from "../lib/widgets.js";
import { endingText } from "../lib/words.js";

/** A knockout's last rounds, from the end. @type {Api.Stage["name"][]} */
const LAST_STAGES = ["final", "semi-final", "quarter-final"];

/** A whole round's name. @param {Api.Stage} stage */
export const roundName = ({ name, number }) => t(`stage.all.${name}`, { number });

/** @param {Api.Pairing} pairing @param {string} team */
export const winsOf = ({ games }, team) => games.filter(({ counts, winner }) => counts && winner === team).length;

/** @param {Api.Pairing} pairing @param {string} team */
export const fateOf = ({ decided, winner }, team) => decided && winner !== null && (winner === team ? "won" : "beaten");

/** Why a pairing ended as it did, where the games won don't tell. @param {Api.Pairing} pairing */
export function decision({ decided, decidedBy, winner, teams }) {
  if (!decided || !teams.length) return "";
  if (decidedBy && decidedBy !== "games") return t(`decided.${decidedBy}`);
  return winner ? "" : t("outcome.draw");
}

/**
 * Every round of a knockout. In those not drawn yet, a pairing has the teams that are known to come through.
 * @param {Api.Tournament} tournament @returns {{stage: Api.Stage, pairings: Api.Pairing[]}[]}
 */
export function bracketRounds({ rounds, totalRounds }) {
  return Array.from({ length: totalRounds }, (_, round) => {
    const left = totalRounds - 1 - round;
    const foreseen = (/** @type {number} */ place) => {
      const teams = [0, 1].flatMap((side) => rounds[round - 1]?.[2 * place + side]?.winner ?? []);
      return { teams, games: [], decided: false, winner: null, decidedBy: null, thirdPlace: false };
    };
    const pairings = rounds[round] ?? Array.from({ length: 2 ** left }, (_, place) => foreseen(place));
    return { stage: { number: round + 1, name: LAST_STAGES[left] ?? "round" }, pairings };
  });
}

/** @param {Api.Game} game @param {number} index */
function gameLink({ match, state, ending, counts, corrected, wait }, index) {
  if (state === "waiting") return tag(t(`pairing.${wait ?? "waiting"}`));
  if (state === "running") return h("a.tag.good", { href: `/${route("watch", match)}` }, t("status.live"));
  const words = [
    t("pairing.game", { number: index + 1 }),
    ending === "forfeit" && endingText(ending),
    counts ? corrected && t("listing.corrected") : t("listing.uncounted"),
  ];
  const marked = { class: (corrected || !counts) && "warn" };
  return h("a.tag", { href: `/${route("result", match)}` }, marked, words.filter(Boolean).join(" · "));
}

/** @param {Api.Pairing} pairing */
export function pairingCard(pairing) {
  const { teams, games, decided } = pairing;
  const sides = [0, 1].map((side) => {
    const team = teams[side];
    if (!team) return h("div.side.note", decided ? "–" : t("pairing.unknown"));
    return h(
      "div.side",
      { class: fateOf(pairing, team) },
      teamLink(team),
      games.length > 0 && h("b", winsOf(pairing, team)),
    );
  });
  const why = decision(pairing);
  return h("li", h("div.pairing", sides, why && note(why), h("div.row.tight.games", games.map(gameLink))));
}

/**
 * @param {ReturnType<typeof bracketRounds>} rounds @param {(pairing: Api.Pairing) => Child} card a list item
 */
export function bracket(rounds, card) {
  const columns = rounds.map(({ stage, pairings }) => {
    const third = pairings.find(({ thirdPlace }) => thirdPlace);
    return h(
      "section",
      h("h3", roundName(stage)),
      h("ol", pairings.filter((pairing) => pairing !== third).map(card)),
      third && h("aside", h("h3", t("stage.all.third place")), h("ul", card(third))),
    );
  });
  return h("div.bracket.scroll", columns);
}
