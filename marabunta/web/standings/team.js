/** One team: its record, its rating over time in each mode, and its matches. */
import { chart } from "../lib/chart.js";
import { h, refresh } from "../lib/dom.js";
import { get } from "../lib/http.js";
import { MATCH_COLUMNS, matchCells, matchLink } from "../lib/listings.js";
import { nthLook } from "../lib/looks.js";
import { poll } from "../lib/shell.js";
import { panel, table, tag } from "../lib/widgets.js";
import { date } from "../lib/words.js";
import { REFRESH_MS } from "./tournament.js";

const TONES = { win: "good", draw: "", loss: "warn" };

/** @param {Api.TeamMatch[]} history */
function ratings(history) {
  const modes = [...new Set(history.map(({ match }) => match.mode))];
  const series = modes.map((mode, index) => {
    const points = history
      .filter(({ match }) => match.mode === mode)
      .map(({ match, rating }) => [match.endedAt, rating]);
    return { name: mode, look: nthLook(index), points };
  });
  return panel("Rating over time", chart("Rating", series, { label: date }));
}

/** @type {import("../lib/shell.js").View} */
export async function teamView(name, signal) {
  const page = h("div.page");
  await poll(REFRESH_MS, signal, async () => {
    /** @type {Api.TeamMatch[]} */
    const history = await get("team", { name });
    refresh(page, history, () => {
      const tally = (/** @type {string} */ kind) => history.filter(({ outcome }) => outcome === kind).length;
      const record = Object.entries({ Won: tally("win"), Drawn: tally("draw"), Lost: tally("loss") });
      const rows = history
        .toReversed()
        .map(({ match, outcome, rating }) => [
          tag(outcome, TONES[outcome]),
          ...matchCells(match),
          rating.toFixed(1),
          h("div.row.end", matchLink("Results", "result", match.id)),
        ]);
      return [
        h(
          "header.row.spread",
          h("h1", h("bdi", name)),
          h(
            "ol.podium",
            record.map(([label, amount]) => h("li", h("small", label), h("b", amount))),
          ),
        ),
        history.length > 0 && ratings(history),
        panel("Matches", table(["Outcome", ...MATCH_COLUMNS, "#Rating", ""], rows, "This team has finished no match.")),
      ];
    });
  });
  return page;
}
