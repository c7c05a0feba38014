/** The organiser's side of the HTTP API. */
import { h } from "../lib/dom.js";
import { Keyholder, withQuery } from "../lib/http.js";
import { t } from "../lib/language.js";
import { button } from "../lib/widgets.js";

export const ADMIN_KEY = "adminKey";
export const REFRESH_MS = 1500;

export const admin = new Keyholder(ADMIN_KEY, (path, query) => withQuery(`admin/${path}`, query));

/** @returns {Promise<Api.Overview>} */
export const overview = () => admin.get("overview");

/** @param {string} text */
export const alertBox = (text) => h("p.alert", { role: "alert" }, text);

/**
 * One of a list's buttons, which a screen reader must tell from those of the other rows.
 * @param {string} label @param {string} subject @param {() => unknown} action @param {Attributes} [attributes]
 */
export const rowButton = (label, subject, action, attributes) =>
  button(label, action, { "aria-label": t("console.action", { action: label, subject }), ...attributes });

/** A file's name, with the time in it. @param {string} stem */
export const stamped = (stem) => `${stem}-${new Date().toISOString().slice(0, 19).replaceAll(":", "")}.zip`;
