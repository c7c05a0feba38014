/** The ladder: opening and freezing it, its queue and its runners. */
import { h, refresh } from "../lib/dom.js";
import { list, phrase, t } from "../lib/language.js";
import { columns } from "../lib/listings.js";
import { poll, route } from "../lib/shell.js";
import { ask, button, field, note, panel, table, tag } from "../lib/widgets.js";
import { date } from "../lib/words.js";
import { ladderStatus, sideName } from "../standings/ladder.js";
import { csvLink } from "../standings/tournament.js";
import { admin, alertBox, REFRESH_MS, stamped } from "./client.js";
import { LADDER } from "./create.js";

/** @param {"open" | "freeze"} verb @param {() => Promise<void>} reload */
function change(verb, reload) {
  const label = t(`ladder.verb.${verb}`);
  return button(`${label}…`, async () => {
    const when = h("input", { type: "datetime-local" });
    const content = [note(t(`ladder.effect.${verb}`)), field(t("ladder.when"), when)];
    if (!(await ask(t(`ladder.sure.${verb}`), content, label))) return;
    await admin.post(`ladder/${verb}`, { at: when.value ? new Date(when.value).getTime() / 1000 : null });
    await reload();
  });
}

/** @param {Api.LadderAdmin} ladder @param {() => Promise<void>} reload */
function controls({ status, unsettled, missing, ranked }, reload) {
  const ratings = status.settled ? t("ladder.settled") : t("ladder.unsettled", { count: unsettled });
  const used = status.state !== "closed";
  const unschedule = () => admin.post("ladder/unschedule").then(reload);
  return [
    h("p", h("b", ladderStatus(status))),
    used && note(ranked ? ratings : t("ladder.unranked")),
    used && missing.length > 0 && note(t("ladder.missing", { teams: list(missing) })),
    h(
      "div.row.tight",
      change("open", reload),
      change("freeze", reload),
      (status.opensAt ?? status.freezesAt) !== null && button(t("ladder.unschedule"), unschedule),
    ),
    used &&
      h(
        "div.row.tight",
        h("a.button", { href: route("tournaments", LADDER) }, t("create.fromThis")),
        button(t("ladder.export"), () => admin.download("ladder/export", stamped("ladder"))),
        csvLink({ ladder: "true" }),
      ),
  ];
}

/** @param {Api.Runner[]} runners */
function runnerTable(runners) {
  const rows = runners.map(({ name, address, seenAt, lastFailure, playing, live, jobs, finished, failures }) => [
    [name, lastFailure && note(lastFailure)],
    address,
    h("time", date(seenAt)),
    ...[`${playing} / ${jobs}`, live, finished, failures],
  ]);
  const head = columns(
    ["console.name", "live.address", "runner.seen"],
    ["runner.playing", "runner.live", "runner.finished", "runner.failures"],
  );
  return rows.length
    ? table(head, rows)
    : h("p.note", phrase("runner.none", { command: h("code", "marabunta runner") }));
}

async function showRunnerKey() {
  const [key] = Object.values(await admin.post("keys/runner"));
  await ask(t("runner.key"), [note(t("runner.keyUse")), h("pre", key)]);
}

/** @param {Api.LadderGame[]} queue */
function queueTable(queue) {
  const rows = queue.map(({ kind, sides, state, at }) => [
    t(`games.kind.${kind}`),
    list(sides.map(sideName)),
    tag(t(`games.state.${state}`), state === "playing" ? "good" : ""),
    h("time", date(at)),
  ]);
  return table(columns(["games.game", "live.players", "listing.state", "listing.when"]), rows, t("ladder.noQueue"));
}

/** @type {import("../lib/shell.js").View} */
export async function ladderView(_, signal) {
  const [alert, state, runners, queue] = [h("div"), h("div.stack"), h("div"), h("div")];
  async function load() {
    /** @type {Api.LadderAdmin} */
    const ladder = await admin.get("ladder");
    const { status, unsettled, missing, ranked } = ladder;
    const stalled = status.state === "open" && !status.runners;
    refresh(alert, stalled, () => stalled && alertBox(t("ladder.stalled")));
    refresh(state, [status, unsettled, missing, ranked], () => controls(ladder, load));
    refresh(runners, ladder.runners, () => runnerTable(ladder.runners));
    refresh(queue, ladder.queue, () => queueTable(ladder.queue));
  }
  await poll(REFRESH_MS, signal, load);
  return [
    alert,
    panel(t("ladder.title"), state),
    panel(t("runner.title"), runners, h("div", button(t("runner.key"), showRunnerKey))),
    panel(t("ladder.queue"), queue),
  ];
}
