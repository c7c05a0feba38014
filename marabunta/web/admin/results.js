/** Past matches, to find the one in dispute, and the record of every ruling. */
import { fill, h, refresh } from "../lib/dom.js";
import { get, matchPath } from "../lib/http.js";
import { list, t } from "../lib/language.js";
import { columns, MATCH_COLUMNS, matchCells, matchLink, matchPages, stageName } from "../lib/listings.js";
import { poll } from "../lib/shell.js";
import { button, field, form, note, panel, select, table } from "../lib/widgets.js";
import { date, endingText, matchTitle, verdict } from "../lib/words.js";
import { admin, REFRESH_MS } from "./client.js";
import { pinning } from "./pin.js";
import { rule } from "./rulings.js";

const HEAD = [...MATCH_COLUMNS, ""];

/** @param {Api.Correction[]} corrections */
function rulingTable(corrections) {
  const rows = corrections.map(({ at, match, before, after, reason }) => {
    const where = [matchTitle(after), after.round && stageName(after.round), match].filter(Boolean).join(" · ");
    const which = [list(after.teams.map(({ name }) => name)), note(where)];
    return [h("time", date(at)), which, [verdict(before), note(endingText(before.ending))], verdict(after), reason];
  });
  const head = columns(["listing.when", "listing.match", "ruling.before", "ruling.after", "ruling.reason"]);
  return table(head, rows, t("ruling.none"));
}

/** @type {import("../lib/shell.js").View} `chosen` is a tournament */
export async function resultsView(chosen, signal) {
  /** @type {[Api.ServerInfo, Api.TournamentSummary[]]} */
  const [server, tournaments] = await Promise.all([get("server"), get("contest")]);
  const [matches, record, pins] = [h("div"), h("div"), pinning()];
  const tournament = select([["", t("finder.any")], ...tournaments.map(({ name }) => name)], chosen, search);
  const mode = select([["", t("finder.any")], ...server.modes], "", search);
  const [team, id] = [h("input", { maxlength: 40 }), h("input", { maxlength: 40, size: 14, spellcheck: "false" })];
  let found = find();

  /** @param {Api.MatchSummary} match */
  function cells(match) {
    const [when, title, score, ending] = matchCells(match);
    const ruling = (/** @type {"correct" | "rematch"} */ verb) =>
      button(t(`ruling.verb.${verb}`), () => rule(match, verb).then(load));
    const open = match.excluded !== "displaced" && match.excluded !== "deleted";
    const actions = [
      open && match.kind === "official" && match.ending !== "void" && ruling("rematch"),
      open && ruling("correct"),
      match.ending !== "forfeit" && pins.control(match.id),
      matchLink(t("finder.open"), "result", match.id),
    ];
    const unrated = match.counts && match.unrated && note(t(`remark.unrated.${match.unrated}`));
    return [[when, h("p", h("code", match.id))], title, score, [ending, unrated], h("div.row.end.tight", actions)];
  }

  function find() {
    const wanted = id.value.trim();
    const filter = { tournament: tournament.value, mode: mode.value, team: team.value.trim(), uncounted: "true" };
    if (!wanted) return matchPages(filter, HEAD, cells);
    const one = h("div");
    const loadOne = async () => {
      const match = await get(`${matchPath(wanted)}/summary`);
      refresh(one, match, () => table(HEAD, [cells(match)]));
    };
    return { list: one, load: loadOne };
  }

  async function search() {
    const next = find();
    await next.load();
    found = next;
    fill(matches, found.list);
  }

  async function load() {
    const [corrections] = await Promise.all([admin.get("corrections"), found.load(), pins.load()]);
    refresh(record, corrections, () => rulingTable(corrections));
  }

  await poll(REFRESH_MS, signal, load);
  fill(matches, found.list);
  const filters = [
    field(t("finder.tournament"), tournament),
    field(t("create.mode"), mode),
    field(t("listing.team"), team),
    field(t("listing.id"), id),
  ];
  return [
    panel(t("listing.results"), h("div.inline", form(t("finder.filter"), search, filters)), matches, pins.notice),
    panel(t("ruling.record"), record),
  ];
}
