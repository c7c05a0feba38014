/** The organiser's console. */

import { cardsView } from "./admin/cards.js";
import { ADMIN_KEY, admin } from "./admin/client.js";
import { keysView } from "./admin/keys.js";
import { ladderView } from "./admin/ladder.js";
import { liveView } from "./admin/live.js";
import { manageView } from "./admin/manage.js";
import { resultsView } from "./admin/results.js";
import { settingsView } from "./admin/settings.js";
import { tournamentsView } from "./admin/tournaments.js";
import { h } from "./lib/dom.js";
import { t } from "./lib/language.js";
import { thisTab } from "./lib/memory.js";
import { route, serve } from "./lib/shell.js";
import { button, field, form, note, panel, tabs } from "./lib/widgets.js";
import { TEAM_KEY } from "./team/client.js";
import { SPECTATOR_KEY } from "./watch/spectator.js";

/** @typedef {import("./lib/shell.js").View} View */

const TABS = /** @type {const} */ (["live", "keys", "tournaments", "results", "ladder", "settings"]);

/** Also forgets the keys that the console lent to other pages in this tab. */
function signOut() {
  for (const name of [ADMIN_KEY, SPECTATOR_KEY, TEAM_KEY]) thisTab.set(name, "");
  return reload();
}

function signIn() {
  const key = h("input", { type: "password", required: true, autocomplete: "off", pattern: "[ -~]+" });
  const enter = () => {
    admin.key = key.value.trim();
    return reload();
  };
  const hint = note(t(admin.refused ? "console.refused" : "console.hint"));
  return h(
    "div.page.narrow",
    panel(t("console.long"), hint, form(t("console.signIn"), enter, field(t("console.key"), key))),
  );
}

/** A view behind the admin key. @param {(typeof TABS)[number]} tab @param {View} view @returns {View} */
function guarded(tab, view) {
  return async (argument, signal) => {
    if (!admin.key) return signIn();
    // Alone at first, so that a wrong key is tried only once.
    await admin.get("overview");
    const links = Object.fromEntries(TABS.map((name) => [t(`console.tab.${name}`), route(name)]));
    const header = h(
      "header.row.spread.unprinted",
      h("h1", t("console.title")),
      tabs(links, t(`console.tab.${tab}`)),
      button(t("console.signOut"), signOut),
    );
    return h("div.page", header, await view(argument, signal));
  };
}

document.title = `${t("console.title")} · Marabunta`;
const reload = serve(
  {
    "": guarded("live", liveView),
    keys: guarded("keys", keysView),
    cards: guarded("keys", cardsView),
    tournaments: guarded("tournaments", tournamentsView),
    manage: guarded("tournaments", manageView),
    results: guarded("results", resultsView),
    ladder: guarded("ladder", ladderView),
    settings: guarded("settings", settingsView),
  },
  ADMIN_KEY,
);
admin.addEventListener("refused", signOut);
