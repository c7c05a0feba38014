/** The one way from any view to a seat. */
import { route } from "../lib/shell.js";
import { savedFleet } from "./fleet.js";
import { identify } from "./identity.js";

/**
 * False if the user would rather not say who they are, or leaves the name to another pilot.
 * @param {import("../play/session.js").Session} session @param {string} type
 * @param {Wire.Mode | undefined} mode @param {object} fields
 */
export async function enter(session, type, mode, fields) {
  if (!(await identify(session))) return false;
  if (!(await session.enter(type, { ...fields, fleet: mode && savedFleet(mode) }))) return false;
  location.hash = route("play");
  return true;
}
