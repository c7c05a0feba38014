/** Teams' keys, and the cards that hand them out. */
import { addressField, isLoopback, publicHost } from "../lib/address.js";
import { fill, h, refresh } from "../lib/dom.js";
import { socketAddress } from "../lib/http.js";
import { thisTab } from "../lib/memory.js";
import { route } from "../lib/shell.js";
import { ask, attempt, button, checkbox, field, form, note, panel, table } from "../lib/widgets.js";
import { ADMIN_KEY, admin, namesIn } from "./client.js";

const STAFF = ["admin", "spectator"];
const WARNINGS = {
  Rotate: "The old key stops working at once.",
  Revoke: "The key stops working, and its connections close.",
};

/** @returns {Promise<[string, string][]>} */
export async function teamKeys() {
  return Object.entries(await admin.keys()).filter(([name]) => !STAFF.includes(name));
}

/** A name in the wrong encoding would get a key that its team can't use, so nothing is guessed. @param {File} file */
async function textOf(file) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch {
    throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8 and import it again.`);
  }
}

export async function keysView() {
  const list = h("div");
  const projector = h("a.button", { target: "_blank" }, "Open the projector");
  // The console is often on a screen that others can see.
  let revealed = false;

  /** @param {keyof WARNINGS} verb @param {string} name */
  function change(verb, name) {
    const act = async () => {
      if (!(await ask(`${verb} the key of ${name}?`, note(WARNINGS[verb]), verb))) return;
      const changed = await admin.post(`keys/${verb.toLowerCase()}`, { names: [name] });
      if (name === "admin") thisTab.set(ADMIN_KEY, changed.admin);
      await load();
    };
    return button(verb, act, { "aria-label": `${verb} the key of ${name}`, class: verb === "Revoke" && "danger" });
  }

  async function load() {
    const keys = await admin.keys();
    projector.href = `/#projector&key=${encodeURIComponent(keys.spectator)}`;
    const rows = Object.entries(keys).map(([name, key]) => {
      const team = !STAFF.includes(name);
      const actions = [
        team && h("a.button", { href: route("cards", name) }, "Card"),
        change("Rotate", name),
        team && change("Revoke", name),
      ];
      return [
        team ? h("bdi", name) : h("i", name),
        h("code", revealed ? key : "••••••••"),
        h("div.row.end.tight", actions),
      ];
    });
    refresh(list, [keys, revealed], () => table(["Name", "Key", ""], rows));
  }

  const names = h("textarea", { rows: 5, required: true });
  const add = async () => {
    await admin.post("keys/add", { names: namesIn(names) });
    names.value = "";
    await load();
  };
  const importFile = async () => {
    const [file] = picker.files ?? [];
    picker.value = "";
    if (file) await admin.post("keys/import", { text: await textOf(file) }).then(load);
  };
  const picker = h("input", { type: "file", onchange: () => attempt(importFile) });
  const reveal = checkbox("Show keys", false, (on) => {
    revealed = on;
    attempt(load);
  });
  await load();
  return h(
    "div.columns",
    panel(
      "Keys",
      h("div.row", reveal, h("div.row.push", projector, h("a.button", { href: "#cards" }, "Key cards"))),
      list,
    ),
    h(
      "div.stack",
      panel("Add teams", form("Add", add, field("Names, one a line", names))),
      panel("Import", field("A keys.json, or a list of names", picker)),
    ),
  );
}

/** @param {string} only one team, or none for all */
export async function cardsView(only) {
  const teams = (await teamKeys()).filter(([name]) => !only || name === only);
  const sheet = h("div.cards");
  const warning = h(
    "p.alert.unprinted",
    { role: "alert" },
    "This address works only on this machine. Enter the server’s name or network address, with its port.",
  );
  /** @param {[string, string]} team */
  const card = ([name, key]) => {
    const facts = {
      Key: key,
      Bots: socketAddress(publicHost()),
      "Page and guide": `${location.protocol}//${publicHost()}/`,
    };
    const lines = Object.entries(facts).map(([term, value]) => [h("dt", term), h("dd", h("code", value))]);
    return h(
      "article.card",
      h("p.brand", h("img", { src: "/static/icon.svg", alt: "" }), "Marabunta"),
      h("h2", h("bdi", name)),
      h("dl", lines),
    );
  };
  const deal = () => {
    warning.hidden = !isLoopback(publicHost());
    fill(sheet, teams.length ? teams.map(card) : note("No team has a key yet."));
  };
  deal();
  return [
    h(
      "div.row.bottom.unprinted",
      addressField(deal),
      button("Print", () => print(), { class: "primary" }),
    ),
    warning,
    sheet,
  ];
}
