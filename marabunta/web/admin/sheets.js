/** Teams' names as an organiser gives them: typed, or in a file. */
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { ask, attempt, field, note, select } from "../lib/widgets.js";
import { admin } from "./client.js";

const LONGEST_NAME = 40;

/** The names in a text box, one a line. @param {HTMLTextAreaElement} box */
export function namesIn(box) {
  const names = box.value
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  const long = names.find((name) => [...name.normalize()].length > LONGEST_NAME);
  if (long) throw new Error(t("sheet.longName", { name: long.slice(0, LONGEST_NAME), most: LONGEST_NAME }));
  return names;
}

/** A name in the wrong encoding would get a key that its team can't use, so nothing is guessed. @param {File} file */
async function textOf(file) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch {
    throw new Error(t("sheet.encoding", { name: file.name }));
  }
}

/** @param {string[]} columns @returns {Promise<string | null>} none if the organiser gives up */
async function chooseColumn(columns) {
  const menu = select(columns);
  // Where the server knows no heading, it gives each column's number and first cell.
  const numbered = /^\d+: /;
  const headed = h("input", { type: "checkbox" });
  const content = [
    note(t("sheet.unclear")),
    field(t("sheet.column"), menu),
    columns.every((column) => numbered.test(column)) && h("label.check", headed, t("sheet.headed")),
  ];
  if (!(await ask(t("sheet.which"), content, t("console.confirm")))) return null;
  return headed.checked ? menu.value.replace(numbered, "") : menu.value;
}

/**
 * A field for a file, which the server reads, asking which column has the teams if it can't tell.
 * @template {{columns: string[]}} Reading
 * @param {string} label @param {string} path of a route that changes nothing
 * @param {(reading: Reading, sheet: Api.Sheet) => unknown} use
 */
export function sheetField(label, path, use) {
  async function read() {
    const [file] = picker.files ?? [];
    picker.value = "";
    if (!file) return;
    /** @type {Api.Sheet} */
    const sheet = { text: await textOf(file), column: null };
    let reading = await admin.post(path, sheet);
    if (reading.columns.length) {
      sheet.column = await chooseColumn(reading.columns);
      if (!sheet.column) return;
      reading = await admin.post(path, sheet);
    }
    await use(reading, sheet);
  }
  const picker = h("input", { type: "file", onchange: () => attempt(read) });
  return field(label, picker);
}
