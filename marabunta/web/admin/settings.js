/** The universe of arenas, and the backup. */
import { h, setText } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { button, field, form, note, panel } from "../lib/widgets.js";
import { admin, overview, stamped } from "./client.js";

const [SHORTEST_AXIS, LONGEST_AXIS] = [4, 10_000];

/** @param {string} text */
function sizeIn(text) {
  const size = text.split(/\s*[x×*,]\s*|\s+/i).map(Number);
  const fits = size.every((cells) => Number.isInteger(cells) && cells >= SHORTEST_AXIS && cells <= LONGEST_AXIS);
  if (fits && size.length >= 2 && size.length <= 4) return size;
  throw new Error(t("universe.badSize", { least: SHORTEST_AXIS, most: LONGEST_AXIS }));
}

export async function settingsView() {
  const { universe } = await overview();
  const size = h("input", { required: true, value: universe.size.join(" × ") });
  const seconds = { type: "number", min: 0, max: 10_000_000, step: "any" };
  const start = h("input", { ...seconds, value: universe.apocalypseSeconds, placeholder: t("universe.never") });
  const interval = h("input", { ...seconds, value: universe.apocalypseIntervalSeconds, required: true });
  const saved = h("p.note", { role: "status" }, t("universe.scope"));
  const save = async () => {
    /** @type {Api.Universe} */
    const now = await admin.post("universe", {
      size: sizeIn(size.value.trim()),
      apocalypseSeconds: start.value ? start.valueAsNumber : null,
      apocalypseIntervalSeconds: interval.valueAsNumber,
    });
    setText(saved, t("universe.saved", { size: now.size.join(" × ") }));
  };
  const apocalypse = h("div.pair", field(t("universe.apocalypse"), start), field(t("universe.interval"), interval));
  const backup = button(t("backup.download"), () => admin.download("backup", stamped("marabunta")));
  return h(
    "div.tiles.wide",
    panel(t("universe.title"), form(t("console.save"), save, field(t("universe.size"), size), apocalypse, saved)),
    panel(t("backup.title"), note(t("backup.contents")), h("div", backup)),
  );
}
