/** Settling disputes, and the record of every ruling. */
import { fill, h } from "../lib/dom.js";
import { matchPath } from "../lib/http.js";
import { matchLink, pastMatches } from "../lib/listings.js";
import { ask, button, field, note, panel, select, table } from "../lib/widgets.js";
import { date, verdict } from "../lib/words.js";
import { admin } from "./client.js";

export async function resultsView() {
  const [matches, record] = [h("div"), h("div")];

  /** @param {Api.MatchSummary} match @param {"correct" | "rematch"} verb @param {string} title @param {Child} content @param {() => object} fields */
  async function rule(match, verb, title, content, fields) {
    const reason = h("input", { required: true, maxlength: 500 });
    const which = note(`${match.teams.map(({ name }) => name).join(" v ")}, ended ${date(match.endedAt)}`);
    if (!(await ask(title, [which, content, field("Reason", reason)], "Confirm"))) return;
    await admin.post(`${matchPath(match.id)}/${verb}`, { reason: reason.value, ...fields() });
    await load();
  }

  /** @param {Api.MatchSummary} match */
  function actions(match) {
    const correct = () => {
      const winner = select([...match.teams.map(({ name }) => name), ["", "Nobody: a draw"]], match.winner ?? "");
      return rule(match, "correct", "Correct the result", field("Winner", winner), () => ({
        winner: winner.value || null,
      }));
    };
    const rematch = () => rule(match, "rematch", "Play this game again", note("Its result is voided."), () => ({}));
    const replayable = match.kind === "official" && match.ending !== "void";
    return [
      replayable && button("Rematch", rematch),
      button("Correct", correct),
      matchLink("Results", "result", match.id),
    ];
  }

  async function load() {
    const [list, corrections] = await Promise.all([pastMatches({}, actions), admin.corrections()]);
    const rows = corrections.map(({ at, match, before, after, reason }) => [
      h("time", date(at)),
      h("code", match),
      verdict(before),
      verdict(after),
      reason,
    ]);
    fill(matches, list);
    fill(record, table(["When", "Match", "Before", "After", "Reason"], rows, "No result has been changed."));
  }

  await load();
  return [panel("Results", matches), panel("Rulings", record)];
}
