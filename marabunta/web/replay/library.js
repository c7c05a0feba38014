/** Choosing a replay: a past match, or a file from the user's disk. */
import { fill, h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { matchLink, pastMatches } from "../lib/listings.js";
import { redirect, route } from "../lib/shell.js";
import { field, form, note, panel, select } from "../lib/widgets.js";
import { fetchReplay } from "./open.js";
import { replayScreen } from "./player.js";

/** @type {File | undefined} */
let chosen;
let opened = 0;

/** @param {File | undefined} file */
function open(file) {
  if (!file) return;
  chosen = file;
  // The number makes a second file a change of address.
  location.hash = route("file", String(++opened));
}

export function acceptDroppedFiles() {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    open(event.dataTransfer?.files[0]);
  });
}

/** @type {import("../lib/shell.js").View} */
export const fileView = (_, signal) => (chosen ? replayScreen(chosen, signal) : (redirect("replays") ?? null));

/** @type {import("../lib/shell.js").View} */
export const replayView = async (id, signal) => replayScreen(await fetchReplay(id), signal, id);

/** @param {Api.ServerInfo} server */
export async function libraryView(server) {
  const picker = h("input", { type: "file", accept: ".gz,.jsonl" });
  picker.addEventListener("change", () => open(picker.files?.[0]));
  const team = h("input", { maxlength: 40, placeholder: t("replay.any") });
  const mode = select([["", t("replay.any")], ...server.modes]);
  const list = h("div");
  /** @param {Api.MatchSummary} match */
  const actions = ({ id }) => [matchLink(t("link.results"), "result", id), matchLink(t("link.replay"), "replay", id)];
  const search = async () => fill(list, await pastMatches({ team: team.value.trim(), mode: mode.value }, actions));
  await search();
  return h(
    "div.page",
    h("h1", t("nav.replays")),
    h(
      "div.columns",
      panel(
        t("replay.past"),
        h("div.inline", form(t("replay.filter"), search, field(t("field.team"), team), field(t("field.mode"), mode))),
        list,
      ),
      h(
        "section.panel.dropzone",
        h("h2", t("replay.fromFile")),
        note(t("replay.drop")),
        field(t("replay.file"), picker),
      ),
    ),
  );
}
