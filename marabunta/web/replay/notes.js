/** The panel of a bot's notes: its log, and what it really received at the tick on screen. */
import { every, fill, h, refresh, setText } from "../lib/dom.js";
import { call, matchPath, refusedAs } from "../lib/http.js";
import { t } from "../lib/language.js";
import { lasting, thisTab } from "../lib/memory.js";
import { ask, button, field, note, select, tag } from "../lib/widgets.js";
import { commandText, vector } from "../lib/words.js";
import { readMessages } from "./file.js";

/** @typedef {import("./notebook.js").Notebook} Notebook */

const LOGS_SHOWN = 40;

/** @param {string} id @param {string} player @param {string} key @returns {Promise<Wire.Note[]>} */
async function fetchNotes(id, player, key) {
  const path = `${matchPath(id)}/notes?${new URLSearchParams({ team: player })}`;
  return readMessages(await (await call(path, { headers: { Authorization: `Bearer ${key}` } })).blob());
}

/** The key that this tab was given for a player's own pages, or else the organiser's. @param {string} player */
function keyFor(player) {
  if (thisTab.get("ladderTeam", "") === player) return thisTab.get("ladderKey", "");
  return (lasting.get("name", "") === player && thisTab.get("teamKey", "")) || thisTab.get("adminKey", "");
}

/** Ask whose notes, and for the key, until the server gives them or the user gives up.
 * @param {string} id @param {string[]} players */
async function askForNotes(id, players) {
  const key = h("input", { type: "password", required: true, maxlength: 200, autocomplete: "off" });
  const suggest = (/** @type {string} */ player) => {
    key.value = keyFor(player) || key.value;
  };
  const author = select(players, players.find(keyFor), suggest);
  suggest(author.value);
  const why = note(t("notes.why"));
  const fields = [why, field(t("result.player"), author), field(t("notes.key"), key)];
  while (await ask(t("notes.title"), fields, t("notes.show"))) {
    try {
      return await fetchNotes(id, author.value, key.value.trim());
    } catch (error) {
      if (!refusedAs(error, "unauthorised")) throw error;
      setText(why, t("refusal.invalid_key"));
    }
  }
  return [];
}

/** An event in the protocol's own words, which are those of the bot's code. @param {Wire.Event} event */
function eventText({ type, ...fields }) {
  return [type, ...Object.values(fields).map((value) => (Array.isArray(value) ? vector(value) : value))].join(" ");
}

/** @param {Wire.Tick} tick */
function receivedList({ vessels, lost, refused }) {
  const items = [...vessels, ...lost].map(({ vessel, hp, energy, position, frozen, events }) => {
    const refusals = refused.filter((each) => each.vessel === vessel);
    return h(
      "li",
      h("b", `#${vessel} `),
      t("notes.vessel", { hp, energy, cell: vector(position) }),
      frozen && [" ", tag(t("vessel.frozen"))],
      refusals.map(({ command, code }) =>
        h("code.danger", `${commandText(command)} · ${t("notes.refused", { code })}`),
      ),
      events.map((event) => h("code", eventText(event))),
    );
  });
  return h("ol.received", { "aria-label": t("notes.received") }, items);
}

/**
 * @param {import("./playback.js").Playback} playback @param {Notebook} notebook @param {AbortSignal} signal
 * @param {string} [id] of the match, if this server has it and so may have more notes
 */
export function notesPanel(playback, notebook, signal, id) {
  const players = playback.feed.progress?.match.players.map(({ name }) => name) ?? [];
  const authors = players.filter((name) => !name.startsWith("house:"));
  const [head, tick, log, received, whole] = [h("div.row.tight"), h("b"), h("div"), h("div"), h("pre")];
  const details = h("details", h("summary.note", t("notes.whole")), whole);
  const body = h("div.stack", h("h3", t("notes.log")), log, h("h3", t("notes.received")), received, details);

  function offer() {
    const menu = select([...notebook.players, ["", t("map.nobody")]], notebook.player, (player) =>
      notebook.choose(player),
    );
    menu.ariaLabel = t("notes.title");
    const more = async () => {
      if (id) notebook.add(await askForNotes(id, authors));
      offer();
    };
    const missing = id && authors.some((name) => !notebook.players.includes(name));
    const some = notebook.players.length > 0;
    fill(
      head,
      some && [menu, tick],
      missing && button(some ? "+" : t("notes.open"), more, { "aria-label": t("notes.open") }),
    );
  }

  /** @param {import("./notebook.js").Page} page */
  const line = (page) =>
    h(
      "li",
      { class: page === notebook.page && "now" },
      button([h("time", page.tick), h("span", page.log)], () => playback.visit(page.time)),
    );
  every(100, signal, () => {
    const { page, player } = notebook;
    const logged = notebook.logged(LOGS_SHOWN);
    body.hidden = !player;
    setText(tick, page ? t("notes.tick", { tick: String(page.tick) }) : "");
    refresh(log, [player, logged[0]?.time, logged[0] === page], () =>
      logged.length ? h("ol.history.log", { "aria-label": t("notes.log") }, logged.map(line)) : note(t("history.none")),
    );
    refresh(received, [player, page?.time], () =>
      page?.received ? receivedList(page.received) : note(t("notes.nothing")),
    );
    if (details.open) setText(whole, page?.received ? JSON.stringify(page.received) : "");
  });
  offer();
  // The team's own page and the console lead here with their key in the tab.
  const own = authors.find(keyFor);
  if (id && own && !notebook.player) {
    fetchNotes(id, own, keyFor(own))
      .then((notes) => notebook.add(notes))
      .then(offer, () => {});
  }
  return head.hasChildNodes() && h("section.panel.notes", { "aria-label": t("notes.title") }, head, body);
}
