/** The organiser's console. */
import { ADMIN_KEY, admin } from "./admin/client.js";
import { cardsView, keysView } from "./admin/keys.js";
import { liveView } from "./admin/live.js";
import { resultsView } from "./admin/results.js";
import { settingsView } from "./admin/settings.js";
import { tournamentsView } from "./admin/tournaments.js";
import { h } from "./lib/dom.js";
import { refusedAs } from "./lib/http.js";
import { thisTab } from "./lib/memory.js";
import { serve } from "./lib/shell.js";
import { button, field, form, note, panel, tabs } from "./lib/widgets.js";

/** @typedef {import("./lib/shell.js").View} View */

const TABS = { Live: "#", Keys: "#keys", Tournaments: "#tournaments", Results: "#results", Settings: "#settings" };

/** @param {string} key */
function useKey(key) {
  thisTab.set(ADMIN_KEY, key);
  return reload();
}

/** @param {boolean} refused */
function signIn(refused) {
  const key = h("input", { type: "password", required: true, autocomplete: "off", pattern: "[ -~]+" });
  const hint = note(refused ? "That key was refused." : "“marabunta keys link” prints a link that opens this console.");
  return h(
    "div.page.narrow",
    panel(
      "Organiser’s console",
      hint,
      form("Sign in", () => useKey(key.value.trim()), field("Admin key", key)),
    ),
  );
}

/** A view behind the admin key. @param {string} tab @param {View} view @returns {View} */
function guarded(tab, view) {
  return async (argument, signal) => {
    if (!thisTab.get(ADMIN_KEY, "")) return signIn(false);
    try {
      await admin.overview();
    } catch (error) {
      if (refusedAs(error, "unauthorised")) return signIn(true);
      throw error;
    }
    const header = h(
      "header.row.spread.unprinted",
      h("h1", "Console"),
      tabs(TABS, tab),
      button("Sign out", () => useKey("")),
    );
    return h("div.page", header, await view(argument, signal));
  };
}

const reload = serve(
  {
    "": guarded("Live", liveView),
    keys: guarded("Keys", keysView),
    cards: guarded("Keys", cardsView),
    tournaments: guarded("Tournaments", tournamentsView),
    results: guarded("Results", resultsView),
    settings: guarded("Settings", settingsView),
  },
  ADMIN_KEY,
);
