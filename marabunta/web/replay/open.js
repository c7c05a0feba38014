/** From a replay file to a timeline that ends with the result as it stands today. */
import { call, get, matchPath } from "../lib/http.js";
import { endingNow } from "../lib/words.js";
import { readReplay } from "./file.js";
import { Timeline } from "./timeline.js";

/** What this server now says of a match, if it has it. @param {Wire.Result} played @returns {Promise<Api.MatchSummary | null>} */
async function summaryOf({ id, endedAt }) {
  const summary = await get(`${matchPath(id)}/summary`).catch(() => null);
  // Another server's match may have the same id.
  return summary?.endedAt === endedAt ? summary : null;
}

/** `disputed` is the match's summary, where its result no longer stands as it was played. @param {Blob} file */
export async function openReplay(file) {
  const { notices, notes } = await readReplay(file);
  const end = notices.findLast((notice) => notice.type === "match.ended");
  const summary = end && (await summaryOf(end.result));
  if (summary?.corrected && end) end.result = { ...end.result, winner: summary.winner, ending: endingNow(summary) };
  const disputed = summary && (summary.corrected || !summary.counts) ? summary : null;
  return { timeline: new Timeline(notices), notes, disputed };
}

/** @param {string} id */
export const fetchReplay = async (id) => (await call(`${matchPath(id)}/replay`)).blob();

/** @param {string} id */
export const openMatch = async (id) => (await openReplay(await fetchReplay(id))).timeline;
