/** From a replay file to a timeline that ends with the result as it stands today. */
import { call, get, matchPath } from "../lib/http.js";
import { readReplay } from "./file.js";
import { Timeline } from "./timeline.js";

/** The result as the organiser changed it, if this server has the match and they did.
 * @param {Wire.Result} played @returns {Promise<Wire.Result | null>} */
async function rulingOn({ id, endedAt }) {
  /** @type {Wire.Result | null} */
  const stored = await get(matchPath(id)).catch(() => null);
  if (!stored?.corrected || stored.endedAt !== endedAt) return null;
  return { ...stored, ending: stored.ending === "void" ? "void" : "ruling" };
}

/** `overruled` is the result as it was played, where that no longer stands. @param {Blob} file */
export async function openReplay(file) {
  const { notices, notes } = await readReplay(file);
  const end = notices.findLast((notice) => notice.type === "match.ended");
  const ruling = end && (await rulingOn(end.result));
  const told = ruling ? notices.with(notices.indexOf(end), { ...end, result: ruling }) : notices;
  return { timeline: new Timeline(told), notes, overruled: ruling ? end.result : null };
}

/** @param {string} id */
export const fetchReplay = async (id) => (await call(`${matchPath(id)}/replay`)).blob();

/** @param {string} id */
export const openMatch = async (id) => (await openReplay(await fetchReplay(id))).timeline;
