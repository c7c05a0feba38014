/** Settling a dispute: the ruling, then what it will undo, and only then the change. */
import { h } from "../lib/dom.js";
import { matchPath, refusedAs } from "../lib/http.js";
import { list, t } from "../lib/language.js";
import { stageName } from "../lib/listings.js";
import { ask, field, note, select } from "../lib/widgets.js";
import { date } from "../lib/words.js";
import { admin } from "./client.js";

const KINDS = /** @type {const} */ (["undone", "stopped", "restored", "newGames"]);

/** @param {Api.AffectedGame} game */
function gameLine({ round, teams, winner }) {
  return h(
    "li",
    [stageName(round), list(teams), winner && t("verdict.wins", { team: winner })].filter(Boolean).join(" · "),
  );
}

/** @param {Api.Effects} effects */
function describe(effects) {
  const { tournament, pauses, keptRounds, redrawnRound, championBefore: before, championAfter: after } = effects;
  const lists = KINDS.filter((kind) => effects[kind].length).map((kind) =>
    h("div", h("h3", t(`ruling.games.${kind}`, { count: effects[kind].length })), h("ul", effects[kind].map(gameLine))),
  );
  const sentences = [
    before && before !== after && t("ruling.dethroned", { team: before }),
    after && before !== after && t("ruling.crowned", { team: after }),
    keptRounds.length > 0 && t("ruling.kept", { round: Math.max(...keptRounds) }),
    redrawnRound && t("ruling.redrawn", { round: redrawnRound }),
    pauses && t("ruling.pauses", { tournament: tournament ?? "" }),
  ];
  return [...lists, ...sentences.flatMap((text) => (text ? [h("p", text)] : []))];
}

/** @param {string} path @param {object} ruling */
async function confirmAndRule(path, ruling) {
  /** @type {Api.Effects} */
  const effects = await admin.post(path, { ...ruling, preview: true });
  const parts = describe(effects);
  if (!(await ask(t("ruling.effects"), parts.length ? parts : note(t("ruling.alone")), t("ruling.make")))) return;
  try {
    await admin.post(path, { ...ruling, confirm: effects.token ?? false });
  } catch (error) {
    // Games went on while the organiser read, so there is more to undo.
    if (!refusedAs(error, "needs_confirmation")) throw error;
    await confirmAndRule(path, ruling);
  }
}

/** @param {Api.MatchSummary} match @param {"correct" | "rematch"} verb */
export async function rule(match, verb) {
  const teams = match.teams.map(({ name }) => name);
  const winner = select([...teams, ["", t("ruling.draw")]], match.winner ?? "");
  const reason = h("input", { required: true, maxlength: 500 });
  const content = [
    note(`${list(teams)} · ${date(match.endedAt)}`),
    verb === "correct" ? field(t("ruling.winner"), winner) : note(t("ruling.voided")),
    field(t("ruling.publicReason"), reason),
  ];
  if (!(await ask(t(`ruling.title.${verb}`), content, t("ruling.preview")))) return;
  const choice = verb === "correct" && { winner: winner.value || null };
  await confirmAndRule(`${matchPath(match.id)}/${verb}`, { reason: reason.value, ...choice });
}
