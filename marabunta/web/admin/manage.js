/** One tournament in the console: its pace, its teams, and deleting it. */
import { h, refresh } from "../lib/dom.js";
import { get } from "../lib/http.js";
import { number, t } from "../lib/language.js";
import { columns } from "../lib/listings.js";
import { poll, redirect, route } from "../lib/shell.js";
import { ask, button, field, form, note, panel, table, tag } from "../lib/widgets.js";
import { csvLink, tournamentSummary } from "../standings/tournament.js";
import { admin, alertBox, overview, REFRESH_MS, rowButton } from "./client.js";
import { breakInput, holdMenu, runButtons } from "./pacing.js";
import { warnings } from "./tournaments.js";

/** @typedef {(verb: string, fields: object) => Promise<void>} Order */

/** @param {Api.TournamentSummary} tournament */
async function remove({ name, state }) {
  /** @type {Api.Deleted} */
  const { discarded, stopped } = await admin.post("tournaments/delete", { name, keepResults: false, preview: true });
  const discard = h("input", { type: "checkbox", checked: state === "finished" });
  const content = [
    note(t("delete.effect")),
    stopped > 0 && h("p", t("delete.stopped", { count: stopped })),
    discarded > 0 && h("label.check", discard, t("delete.discard", { count: discarded })),
  ];
  if (!(await ask(t("delete.sure", { name }), content, t("delete.verb")))) return;
  await admin.post("tournaments/delete", { name, keepResults: !discard.checked });
  redirect("tournaments");
}

/** @param {Api.Tournament} tournament @param {Order} order */
function teamTable({ standings, state }, order) {
  const effect = t(state === "finished" ? "manage.effectAfter" : "manage.effect");
  const rows = standings.map(({ team, status, points }) => {
    const withdraw = async () =>
      (await ask(t("manage.sure", { team }), note(effect), t("manage.withdraw"))) && order("withdraw", { team });
    const readmit = async () =>
      (state !== "finished" || (await ask(t("manage.readmit"), note(t("manage.reopens")), t("manage.readmit")))) &&
      order("enter", { team });
    const action =
      status === "withdrawn"
        ? rowButton(t("manage.readmit"), team, readmit)
        : rowButton(t("manage.withdraw"), team, withdraw, { class: "danger" });
    const mark = status && status !== "present" && tag(t(`entry.${status}`), "warn");
    return [h("div.row.tight", h("bdi", team), mark), number(points ?? 0), h("div.row.end", action)];
  });
  return table([...columns(["listing.team"], ["column.points"]), ""], rows);
}

/** @param {Api.TournamentSummary} tournament @param {Order} order */
function pacePanel({ hold, breakSeconds }, order) {
  const seconds = breakInput(breakSeconds);
  const setBreak = () => order("break", { seconds: seconds.valueAsNumber });
  return panel(
    t("pace.title"),
    field(
      t("pace.holding"),
      holdMenu(hold, (value) => order("hold", { hold: value })),
    ),
    h("div.inline", form(t("console.save"), setBreak, field(t("pace.break"), seconds))),
    note(t("pace.now", { count: breakSeconds })),
  );
}

/** @param {Order} order */
function latePanel(order) {
  const team = h("input", { required: true, maxlength: 40 });
  const enter = async () => {
    await order("enter", { team: team.value.trim() });
    team.value = "";
  };
  return panel(t("manage.late"), h("div.inline", form(t("manage.enter"), enter, field(t("listing.team"), team))));
}

/** @type {import("../lib/shell.js").View} */
export async function manageView(name, signal) {
  const [alerts, header, teams, pace] = [h("div.stack"), h("section.panel"), h("div"), h("div")];
  /** @type {Order} */
  const order = (verb, fields) => admin.post(`tournaments/${verb}`, { name, ...fields }).then(load);
  const late = latePanel(order);

  /** @param {Api.Tournament} tournament */
  function heading(tournament) {
    const { state } = tournament;
    const running = state === "running";
    const links = [
      h("a.button", { href: route("results", name) }, t("listing.results")),
      csvLink({ tournament: name }),
      state === "finished" && h("a.button", { href: route("tournaments", name) }, t("create.fromThis")),
      button(t("delete.verb"), () => remove(tournament), {
        class: "danger push",
        disabled: running,
        title: running && t("delete.pauseFirst"),
      }),
    ];
    return [tournamentSummary(tournament), h("div.row.tight", runButtons(tournament, load), links)];
  }

  async function load() {
    /** @type {[Api.Tournament, Api.Overview]} */
    const [tournament, now] = await Promise.all([get("tournament", { name, count: "0" }), overview()]);
    const { revision, hold, breakSeconds, state } = tournament;
    refresh(alerts, warnings(now), () => warnings(now).map(alertBox));
    refresh(header, revision, () => heading(tournament));
    refresh(teams, revision, () => teamTable(tournament, order));
    refresh(pace, [hold, breakSeconds], () => pacePanel(tournament, order));
    pace.hidden = late.hidden = state === "finished";
  }

  await poll(REFRESH_MS, signal, load);
  return [alerts, header, h("div.columns", panel(t("manage.teams"), teams), h("div.stack.first", pace, late))];
}
