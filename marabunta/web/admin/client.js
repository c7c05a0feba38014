/** The organiser's side of the HTTP API. */
import { call } from "../lib/http.js";
import { thisTab } from "../lib/memory.js";

export const ADMIN_KEY = "adminKey";
export const REFRESH_MS = 1500;

/** @param {string} path @param {RequestInit} [options] */
function send(path, options) {
  const headers = { Authorization: `Bearer ${thisTab.get(ADMIN_KEY, "")}`, "Content-Type": "application/json" };
  return call(`admin/${path}`, { ...options, headers });
}

/** @param {string} path */
const read = async (path) => (await send(path)).json();

export const admin = {
  /** @returns {Promise<Api.Overview>} */
  overview: () => read("overview"),
  /** @returns {Promise<Record<string, string>>} */
  keys: () => read("keys"),
  /** @returns {Promise<Api.Correction[]>} */
  corrections: () => read("corrections"),
  backup: async () => (await send("backup")).blob(),
  /** @param {string} path @param {object} [body] */
  post: async (path, body) => (await send(path, { method: "POST", body: body && JSON.stringify(body) })).json(),
};

/** The names in a text box, one a line. @param {HTMLTextAreaElement} box */
export const namesIn = (box) =>
  box.value
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
