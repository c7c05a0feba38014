/** The form for a new tournament. */
import { h, refresh } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { button, field, form, note, select } from "../lib/widgets.js";
import { formatName } from "../lib/words.js";
import { admin, alertBox, overview } from "./client.js";
import { breakInput, holdMenu } from "./pacing.js";
import { namesIn, sheetField } from "./sheets.js";

/** Stands for the ladder among the tournaments that can give the seeds, none of whose names has a colon. */
export const LADDER = ":ladder";

/** @param {string} label @param {HTMLInputElement} box */
const option = (label, box) => h("label.check", box, label);

/**
 * @param {Api.ServerInfo} server @param {Api.LadderStatus} ladder
 * @param {string} source where the seeds come from at first @param {() => Promise<void>} reload
 */
export function creator(server, ladder, source, reload) {
  const name = h("input", { required: true, maxlength: 40 });
  const formats = server.formats.map((value) => /** @type {[string, string]} */ ([value, formatName(value)]));
  const format = select(formats, source ? "knockout" : "swiss", adapt);
  const mode = select(server.modes, "league");
  const bestOf = h("input", { type: "number", min: 1, max: 99, value: 1, required: true });
  const noShow = h("input", { type: "number", min: 0.1, max: 86_400, step: "any", placeholder: t("create.default") });
  const [pause, hold] = [breakInput(30), holdMenu("off")];
  const seeds = select([], "", followSeeds);
  /** The mode of each source of seeds. */
  const modeOf = new Map([[LADDER, ladder.mode]]);
  const top = h("input", { type: "number", min: 1, max: 256, placeholder: t("create.all") });
  const [thirdPlace, submitted] = [h("input", { type: "checkbox" }), h("input", { type: "checkbox" })];
  const teams = h("textarea", { rows: 6 });
  const warning = h("div", { hidden: true }, alertBox(t("create.unsettled")));
  let { settled } = ladder;

  function adapt() {
    warning.hidden = settled || seeds.value !== LADDER;
    thirdPlace.disabled = format.value !== "knockout";
    top.disabled = !seeds.value;
    teams.required = !seeds.value;
  }

  /** A final is played in the mode that its bots were written for, unless the organiser then picks another. */
  function followSeeds() {
    const theirs = modeOf.get(seeds.value);
    if (theirs && server.modes.includes(theirs)) mode.value = theirs;
    adapt();
  }

  /** @param {Api.TournamentSummary[]} tournaments @param {Api.LadderStatus} ladderNow */
  function offer(tournaments, ladderNow) {
    settled = ladderNow.settled;
    for (const each of tournaments) modeOf.set(each.name, each.mode);
    const finished = tournaments.filter(({ state }) => state === "finished").map((each) => [each.name, each.name]);
    const choices = [
      ["", t("create.noSeeds")],
      ...(ladder.state === "closed" ? [] : [[LADDER, t("ladder.title")]]),
      ...finished,
    ];
    const first = !seeds.options.length;
    const chosen = first ? source : seeds.value;
    refresh(seeds, choices, () =>
      choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
    );
    if (first) followSeeds();
    else adapt();
  }

  async function create() {
    /** @type {Api.NewTournament} */
    const order = {
      name: name.value.trim(),
      format: server.formats[format.selectedIndex],
      teams: namesIn(teams),
      mode: mode.value,
      bestOf: bestOf.valueAsNumber,
      noShowSeconds: noShow.valueAsNumber || null,
      after: seeds.value && seeds.value !== LADDER ? seeds.value : null,
      fromLadder: seeds.value === LADDER,
      top: (!top.disabled && top.valueAsNumber) || null,
      thirdPlace: !thirdPlace.disabled && thirdPlace.checked,
      submitted: submitted.checked,
      breakSeconds: pause.valueAsNumber,
      hold: /** @type {Api.NewTournament["hold"]} */ (hold.value),
    };
    await admin.post("tournaments/create", order);
    name.value = "";
    await reload();
  }

  /** @param {{teams: string[], columns?: string[]}} listed */
  const enter = (listed) => {
    teams.value = listed.teams.join("\n");
  };
  const element = form(
    t("create.verb"),
    create,
    field(t("console.name"), name),
    h(
      "div.pair",
      field(t("create.format"), format),
      field(t("create.mode"), mode),
      field(t("create.bestOf"), bestOf),
      field(t("create.noShow"), noShow),
      field(t("pace.break"), pause),
      field(t("pace.holding"), hold),
      field(t("create.seeds"), seeds),
      field(t("create.top"), top),
    ),
    warning,
    note(t("create.modes")),
    option(t("create.thirdPlace"), thirdPlace),
    ladder.state !== "closed" && option(t("create.submitted"), submitted),
    field(t("create.teams"), teams),
    note(t("create.house", { bots: server.bots.map((bot) => `house:${bot}`).join(", ") })),
    button(t("create.everyone"), () => overview().then(enter)),
    sheetField(t("create.sheet"), "sheet", (/** @type {Api.SheetTeams} */ sheet) => enter(sheet)),
  );
  return { element, offer };
}
