/** The controls and boxes that every page is made of. */
import { h } from "./dom.js";
import { Refusal } from "./http.js";
import { isPhrase, t } from "./language.js";

const clearToast = () => document.querySelector(".toast")?.remove();

/** @param {string} text */
export function toast(text) {
  const note = h("p.toast", { role: "alert" }, text);
  clearToast();
  document.body.append(note);
  setTimeout(() => note.remove(), 5000);
}

/** A refusal in the reader's language. `detail` is the server's own sentence. @param {string} code @param {string} detail */
export function refusalText(code, detail) {
  const key = `refusal.${code}`;
  return isPhrase(key) ? t(key, { detail }) : detail;
}

/** @param {unknown} error */
export function reasonOf(error) {
  if (error instanceof Refusal) return refusalText(error.code, error.message);
  return error instanceof Error ? error.message : String(error);
}

/** Run something that the user asked for, and tell them if it fails. @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(reasonOf(error));
  }
}

/** A listener that ignores a second click while the first is at work. @param {() => unknown} action */
export function oneAtATime(action) {
  let busy = false;
  return async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    clearToast(); // An earlier failure would pass for this try's.
    await attempt(action);
    busy = false;
  };
}

/** @param {Child} label @param {() => unknown} action @param {Attributes} [attributes] */
export function button(label, action, attributes = {}) {
  return h("button", { type: "button", onclick: oneAtATime(action), ...attributes }, label);
}

/** @param {string} submit the button's label @param {() => unknown} action @param {Child[]} fields */
export function form(submit, action, ...fields) {
  return h("form.stack", { onsubmit: oneAtATime(action) }, fields, h("button.primary", submit));
}

let fieldCount = 0;

/** @param {string} label @param {HTMLElement} control */
export function field(label, control) {
  control.id ||= `field-${++fieldCount}`;
  return h("div.field", h("label", { for: control.id }, label), control);
}

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => unknown} change */
export function checkbox(label, checked, change) {
  const box = h("input", { type: "checkbox", checked });
  box.addEventListener("change", () => change(box.checked));
  return h("label.check", box, label);
}

/**
 * @param {(string | [string, string])[]} options values, or values with their labels
 * @param {string} [chosen] @param {(value: string) => unknown} [change]
 */
export function select(options, chosen, change) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  const menu = h(
    "select",
    pairs.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );
  menu.addEventListener("change", () => attempt(() => change?.(menu.value)));
  return menu;
}

/** @param {Child} title @param {Child[]} content */
export const panel = (title, ...content) => h("section.panel", h("h2", title), content);

/** @param {string} text */
export const note = (text) => h("p.note", text);

/** @param {Child} text @param {string} [tone] */
export const tag = (text, tone = "") => h("span.tag", { class: tone }, text);

/** @param {number} share from 0 to 1 */
export const meter = (share) => h("span.meter", { "--share": Math.max(0, Math.min(1, share)) });

/**
 * @param {string[]} columns a leading "#" marks a column of numbers, and a last one without a name holds buttons
 * @param {Child[][]} rows @param {string} [empty] what to say in place of no rows
 */
export function table(columns, rows, empty = "") {
  if (!rows.length) return note(empty);
  const align = columns.map((column) => ({ class: column.startsWith("#") && "number" }));
  const head = columns.map((column, i) => h("th", { scope: "col", ...align[i] }, column.replace(/^#/, "")));
  const body = rows.map((row) =>
    h(
      "tr",
      row.map((cell, i) => h("td", align[i], cell)),
    ),
  );
  const kind = { class: columns.at(-1) === "" && "actionable" };
  return h("div.scroll", h("table", kind, h("thead", h("tr", head)), h("tbody", body)));
}

/**
 * A modal box. It resolves to true when confirmed; without `confirm` it only has a button to close it.
 * @param {string} title @param {Child} content @param {string} [confirm] @returns {Promise<boolean>}
 */
export function ask(title, content, confirm) {
  const cancel = button(t(confirm ? "dialog.cancel" : "dialog.close"), () => box.close());
  const buttons = h("div.row.end.answers", cancel, confirm && h("button.primary", confirm));
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    box.close("yes");
  };
  const box = h(
    "dialog",
    { "aria-label": title, closedby: !confirm && "any" },
    h("form.stack", { onsubmit }, h("h2", title), content, buttons),
  );
  document.body.append(box);
  box.showModal();
  box.scrollTop = 0;
  return new Promise((resolve) => {
    box.addEventListener("close", () => {
      box.remove();
      resolve(box.returnValue === "yes");
    });
  });
}

/** @param {Record<string, string>} links addresses by label @param {string} current a label */
export function tabs(links, current) {
  return h(
    "nav.tabs",
    Object.entries(links).map(([label, href]) => h("a", { href, "aria-current": label === current && "page" }, label)),
  );
}
