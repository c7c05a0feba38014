/** The universe of arenas and official matches, and the backup. */
import { h, setText } from "../lib/dom.js";
import { button, field, form, note, panel } from "../lib/widgets.js";
import { admin } from "./client.js";

async function downloadBackup() {
  const href = URL.createObjectURL(await admin.backup());
  h("a", { href, download: `marabunta-${new Date().toISOString().slice(0, 19).replaceAll(":", "")}.zip` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function settingsView() {
  const { universe } = await admin.overview();
  const size = h("input", {
    required: true,
    value: universe.size.join(" × "),
    pattern: "\\s*\\d+(\\s*[x×, ]\\s*\\d+){1,3}\\s*",
  });
  const seconds = { type: "number", min: 0, step: "any" };
  const start = h("input", { ...seconds, value: universe.apocalypseSeconds, placeholder: "Never" });
  const interval = h("input", { ...seconds, value: universe.apocalypseIntervalSeconds, required: true });
  const saved = h("p.note", { role: "status" }, "It applies to arenas and official matches that open from now on.");
  const save = async () => {
    const apocalypse = {
      apocalypseSeconds: start.value ? start.valueAsNumber : null,
      apocalypseIntervalSeconds: interval.valueAsNumber,
    };
    /** @type {Api.Universe} */
    const now = await admin.post("universe", { size: size.value.match(/\d+/g)?.map(Number), ...apocalypse });
    setText(saved, `Saved. New arenas and official matches are ${now.size.join(" × ")}.`);
  };
  const apocalypse = h("div.pair", field("Apocalypse from (s)", start), field("Then every (s)", interval));
  return h(
    "div.tiles.wide",
    panel("Universe", form("Save", save, field("Size, with 2 to 4 axes", size), apocalypse, saved)),
    panel(
      "Backup",
      note("A zip of the server’s state, taken while it runs. It holds every key, so keep it safe."),
      h("div", button("Download a backup", downloadBackup)),
    ),
  );
}
