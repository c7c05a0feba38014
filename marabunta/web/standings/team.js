/** One team: its record, its ratings over time, and its matches. */
import { chart } from "../lib/chart.js";
import { h, refresh } from "../lib/dom.js";
import { get } from "../lib/http.js";
import { t } from "../lib/language.js";
import { figures, MATCH_COLUMNS, matchCells, matchLink, matchPages, outcomeTag } from "../lib/listings.js";
import { nthLook } from "../lib/looks.js";
import { poll } from "../lib/shell.js";
import { note, panel } from "../lib/widgets.js";
import { date } from "../lib/words.js";
import { REFRESH_MS } from "./tournament.js";

const HISTORY = 200;

/** @param {string} title @param {{name: string, at: number, rating: number | null}[]} moments a line for each name */
export function ratingPanel(title, moments) {
  const rated = moments.filter(({ rating }) => rating !== null);
  const series = [...new Set(rated.map(({ name }) => name))].map((name, index) => {
    const points = rated.filter((moment) => moment.name === name).map(({ at, rating }) => [at, rating ?? 0]);
    return { name, look: nthLook(index), points };
  });
  return series.length > 0 && panel(title, chart(t("listing.rating"), series, { label: date }));
}

/** @param {Api.TeamMatch[]} history */
function record(history) {
  const tally = (/** @type {string} */ kind) => history.filter(({ outcome }) => outcome === kind).length;
  const amounts = figures([
    [t("listing.won"), tally("win")],
    [t("listing.drawn"), tally("draw")],
    [t("listing.lost"), tally("loss")],
  ]);
  return [amounts, history.length === HISTORY && note(t("past.latest", { count: HISTORY }))];
}

/** @type {import("../lib/shell.js").View} */
export async function teamView(name, signal) {
  const [totals, charts] = [h("div"), h("div.stack")];
  /** @type {Api.TeamMatch[]} */
  let history = [];
  const matches = matchPages({ team: name, uncounted: "true" }, [t("past.outcome"), ...MATCH_COLUMNS, ""], (match) => {
    const outcome = history.find((each) => each.match.id === match.id)?.outcome;
    const link = matchLink(t("listing.results"), "result", match.id);
    return [outcome && outcomeTag(outcome), ...matchCells(match), h("div.row.end", link)];
  });
  await poll(REFRESH_MS, signal, async () => {
    /** @type {[Api.TeamMatch[], Api.RatingPoint[]]} */
    const [played, ladder] = await Promise.all([
      get("team", { name, limit: String(HISTORY) }),
      get("ladder/history", { team: name }),
    ]);
    history = played;
    refresh(totals, history, () => record(history));
    refresh(charts, [history, ladder], () => [
      ratingPanel(
        t("ladder.title"),
        ladder.map((point) => ({ ...point, name })),
      ),
      ratingPanel(
        t("past.ratings"),
        history.map(({ match, rating }) => ({ name: match.mode, at: match.endedAt, rating })),
      ),
    ]);
    await matches.load();
  });
  const header = h("header.row.spread", h("h1", h("bdi", name)), totals);
  return h("div.page", header, charts, panel(t("past.matches"), matches.list));
}
