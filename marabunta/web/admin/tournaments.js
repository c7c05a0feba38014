/** Creating, starting and pausing tournaments. */
import { h, refresh } from "../lib/dom.js";
import { get } from "../lib/http.js";
import { poll } from "../lib/shell.js";
import { ask, button, field, form, note, panel, select } from "../lib/widgets.js";
import { tournamentSummary } from "../standings/tournament.js";
import { admin, namesIn, REFRESH_MS } from "./client.js";
import { teamKeys } from "./keys.js";

/** @type {Record<Api.Tournament["state"], [string, string] | null>} */
const NEXT = { created: ["Start", "start"], running: ["Pause", "pause"], paused: ["Resume", "start"], finished: null };

/** @param {Api.ServerInfo} server @param {() => Promise<void>} reload */
function creator(server, reload) {
  const name = h("input", { required: true, maxlength: 40 });
  const format = select(["round-robin", "swiss", "knockout"]);
  const mode = select(server.modes, "arena");
  const bestOf = h("input", { type: "number", min: 1, max: 99, value: 1, required: true });
  const noShow = h("input", { type: "number", min: 0.1, max: 86_400, step: "any", placeholder: "Default" });
  const teams = h("textarea", { rows: 7, required: true });
  const everyone = async () => {
    teams.value = (await teamKeys()).map(([team]) => team).join("\n");
  };
  const create = async () => {
    const terms = {
      format: format.value,
      mode: mode.value,
      bestOf: bestOf.valueAsNumber,
      noShowSeconds: noShow.valueAsNumber || null,
    };
    await admin.post("tournaments/create", { name: name.value.trim(), teams: namesIn(teams), ...terms });
    name.value = "";
    await reload();
  };
  return form(
    "Create",
    create,
    field("Name", name),
    h(
      "div.pair",
      field("Format", format),
      field("Mode", mode),
      field("Best of", bestOf),
      field("Forfeit after (s)", noShow),
    ),
    field("Teams, one a line, best seed first", teams),
    note(`House bots may enter: ${server.bots.map((bot) => `house:${bot}`).join(", ")}.`),
    button("Enter every team that has a key", everyone),
  );
}

/** @type {import("../lib/shell.js").View} */
export async function tournamentsView(_, signal) {
  const [list, warnings] = [h("ul.rooms"), h("div.stack")];
  async function load() {
    /** @type {[Api.Tournament[], Api.Overview]} */
    const [tournaments, { keyless }] = await Promise.all([get("tournaments"), admin.overview()]);
    refresh(list, tournaments, () => (tournaments.length ? tournaments.map(row) : h("li.note", "None yet.")));
    refresh(warnings, keyless, () =>
      Object.entries(keyless).map(([name, teams]) =>
        h("p.alert", { role: "alert" }, `In ${name}, these teams have no key, and can't connect: ${teams.join(", ")}`),
      ),
    );
  }
  /** @param {Api.Tournament} tournament */
  function row(tournament) {
    const { name, state } = tournament;
    const [label, verb] = NEXT[state] ?? [];
    const act = () => admin.post(`tournaments/${verb}`, { name }).then(load);
    const remove = async () => {
      const sure = await ask(`Delete ${name}?`, note("Its games stop, and its teams are freed."), "Delete");
      if (sure) await admin.post("tournaments/delete", { name }).then(load);
    };
    const idle = state === "created" || state === "paused";
    return h(
      "li.room",
      tournamentSummary(tournament),
      label && button(label, act, { "aria-label": `${label} ${name}` }),
      idle && button("Delete", remove, { "aria-label": `Delete ${name}`, class: "danger" }),
    );
  }
  await poll(REFRESH_MS, signal, load);
  const newOne = panel("New tournament", creator(await get("server"), load));
  return [warnings, h("div.columns", panel("Tournaments", list), newOne)];
}
