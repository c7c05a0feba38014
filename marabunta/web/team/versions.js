/** Every version that a team has sent, and going back to one. */
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { columns } from "../lib/listings.js";
import { ask, button, note, table, tag } from "../lib/widgets.js";
import { date } from "../lib/words.js";
import { showLog, team } from "./client.js";
import { sizeText } from "./submit.js";

const TONES = { trial: "", passed: "", failed: "warn" };

/** @param {Api.Version} view @param {() => Promise<unknown>} reload */
function actions({ version, state, active }, reload) {
  const name = t("version.name", { version });
  const activate = async () => {
    if (!(await ask(t("version.sure", { version }), note(t("version.effect")), t("version.use")))) return;
    await team.post("activate", { version }).then(reload);
  };
  /** @param {string} label @param {() => unknown} action */
  const control = (label, action) => button(label, action, { "aria-label": `${label}, ${name}` });
  return h(
    "div.row.end.tight",
    state === "passed" && !active && control(t("version.use"), activate),
    state !== "trial" && control(t("games.log"), () => showLog(name, `versions/${version}/log`)),
    control(t("version.code"), () => team.download(`versions/${version}/code`, `version-${version}.zip`)),
  );
}

/** @param {Api.Version[]} versions @param {() => Promise<unknown>} reload */
export function versionTable(versions, reload) {
  const rows = versions.map((view) => [
    h("b", t("version.name", { version: view.version })),
    h("time", date(view.submittedAt)),
    [
      view.active ? tag(t("version.active"), "good") : tag(t(`version.state.${view.state}`), TONES[view.state]),
      view.fault && note(view.fault),
    ],
    sizeText(view.size),
    view.played > 0 && t("games.count", { count: view.played }),
    view.rating !== null && h("b", view.rating),
    actions(view, reload),
  ]);
  const head = columns(
    ["listing.version", "version.sent", "listing.state"],
    ["version.size", "listing.played", "listing.rating"],
  );
  return table([...head, ""], rows, t("version.none"));
}
