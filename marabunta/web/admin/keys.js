/** Teams' keys. */
import { fill, h, refresh } from "../lib/dom.js";
import { list, t } from "../lib/language.js";
import { columns } from "../lib/listings.js";
import { route } from "../lib/shell.js";
import { ask, attempt, checkbox, field, form, note, panel, table } from "../lib/widgets.js";
import { admin, overview, rowButton } from "./client.js";
import { namesIn, sheetField } from "./sheets.js";

/**
 * The teams' order comes apart from their keys, since an object puts a name such as "42" first.
 * @returns {Promise<{teams: string[], keys: Record<string, string>}>}
 */
export async function allKeys() {
  const [{ teams }, keys] = await Promise.all([overview(), admin.get("keys")]);
  return { teams, keys };
}

/** @param {() => Promise<void>} reload */
function importer(reload) {
  const report = h("div", { role: "status" });
  /** @param {Api.ImportPreview} preview @param {Api.Sheet} sheet */
  async function bringIn(preview, sheet) {
    const { changed } = preview;
    const replace = changed.length > 0;
    const warning = note(t("keys.replaced", { count: changed.length, teams: list(changed) }));
    fill(report);
    if (replace && !(await ask(t("keys.replaceTitle"), warning, t("keys.replace")))) return;
    await admin.post("keys/import", { ...sheet, replace });
    const kinds = /** @type {const} */ (["added", "changed", "unchanged"]).filter((kind) => preview[kind].length);
    const lines = kinds.map((kind) =>
      t(`keys.report.${kind}`, { count: preview[kind].length, teams: list(preview[kind]) }),
    );
    fill(report, lines.map(note));
    await reload();
  }
  return [sheetField(t("keys.file"), "keys/import/preview", bringIn), report];
}

export async function keysView() {
  const listing = h("div");
  const projector = h("a.button", { target: "_blank" }, t("keys.projector"));
  // The console is often on a screen that others can see.
  let revealed = false;

  /** @param {"rotate" | "revoke"} verb @param {string} name */
  function change(verb, name) {
    const label = t(`keys.verb.${verb}`);
    const act = async () => {
      if (!(await ask(t(`keys.sure.${verb}`, { name }), note(t(`keys.effect.${verb}`)), label))) return;
      const changed = await admin.post(`keys/${verb}`, { names: [name] });
      if (name === "admin") admin.key = changed.admin;
      await load();
    };
    return rowButton(label, name, act, { class: verb === "revoke" && "danger" });
  }

  async function load() {
    const { teams, keys } = await allKeys();
    projector.href = `/projector#key=${encodeURIComponent(keys.spectator)}`;
    const staff = Object.keys(keys).filter((name) => !teams.includes(name));
    const rows = [...staff, ...teams].map((name) => {
      const team = !staff.includes(name);
      const actions = [
        team && h("a.button", { href: route("cards", name) }, t("keys.card")),
        change("rotate", name),
        team && change("revoke", name),
      ];
      const key = h("code", revealed ? keys[name] : "••••••••");
      return [team ? h("bdi", name) : h("i", name), key, h("div.row.end.tight", actions)];
    });
    refresh(listing, [keys, revealed], () => table([...columns(["console.name", "keys.key"]), ""], rows));
  }

  const names = h("textarea", { rows: 5, required: true });
  const add = async () => {
    if (!namesIn(names).length) throw new Error(t("sheet.noName"));
    await admin.post("keys/add", { names: namesIn(names) });
    names.value = "";
    await load();
  };
  const reveal = checkbox(t("keys.reveal"), false, (on) => {
    revealed = on;
    attempt(load);
  });
  await load();
  const links = h("div.row.push", projector, h("a.button", { href: "#cards" }, t("keys.cards")));
  return h(
    "div.columns",
    panel(t("console.tab.keys"), h("div.row", reveal, links), listing),
    h(
      "div.stack",
      panel(t("keys.addTeams"), form(t("keys.add"), add, field(t("keys.names"), names))),
      panel(t("keys.import"), importer(load)),
    ),
  );
}
