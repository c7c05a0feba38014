/** Every tournament, beside the form for a new one. */
import { h, refresh } from "../lib/dom.js";
import { get } from "../lib/http.js";
import { list, t } from "../lib/language.js";
import { poll, route } from "../lib/shell.js";
import { panel } from "../lib/widgets.js";
import { tournamentSummary } from "../standings/tournament.js";
import { alertBox, overview, REFRESH_MS } from "./client.js";
import { creator } from "./create.js";
import { runButtons } from "./pacing.js";

/** @param {Api.Overview} now */
export const warnings = ({ alerts, keyless }) => [
  ...alerts,
  ...Object.entries(keyless).map(([name, teams]) => t("manage.keyless", { name, teams: list(teams) })),
];

/** @type {import("../lib/shell.js").View} `source` is where a new one's seeds come from */
export async function tournamentsView(source, signal) {
  /** @type {[Api.ServerInfo, Api.Ladder]} */
  const [server, ladder] = await Promise.all([get("server"), get("ladder")]);
  const [listing, alerts, fresh] = [h("ul.rooms"), h("div.stack"), creator(server, ladder.status, source, load)];

  /** @param {Api.TournamentSummary} tournament */
  function row(tournament) {
    const [label, subject] = [t("manage.verb"), tournament.name];
    const link = { href: route("manage", subject), "aria-label": t("console.action", { action: label, subject }) };
    const controls = h("div.row.tight", runButtons(tournament, load), h("a.button", link, label));
    return h("li.room.folding", tournamentSummary(tournament), controls);
  }

  async function load() {
    /** @type {[Api.TournamentSummary[], Api.Overview, Api.Ladder]} */
    const [tournaments, now, { status }] = await Promise.all([get("contest"), overview(), get("ladder")]);
    refresh(listing, tournaments, () =>
      tournaments.length ? tournaments.map(row) : h("li.note", t("tournament.none")),
    );
    refresh(alerts, warnings(now), () => warnings(now).map(alertBox));
    fresh.offer(tournaments, status);
  }

  await poll(REFRESH_MS, signal, load);
  return [
    alerts,
    h("div.columns.even", panel(t("tournament.title"), listing), panel(t("create.title"), fresh.element)),
  ];
}
