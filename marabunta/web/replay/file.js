/** Reading a replay file: JSON Lines, gzipped or not, whole or cut short. */

import { t } from "../lib/language.js";

const VERSION = 2;
/** Far above any real match, and below what would bring a tab down. */
const MAX_CHARACTERS = 400_000_000;
/** An error discards what the stream had not yet handed over, so it is fed little at a time. */
const SLICE = 16_384;

/** @param {Blob} file @returns {AsyncGenerator<Uint8Array>} */
async function* contents(file) {
  const stored = new Uint8Array(await file.arrayBuffer());
  // A power cut can leave zeros at the end. A whole file loses at most a part of its checksum's trailer.
  const bytes = stored.subarray(0, stored.findLastIndex(Boolean) + 1);
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return yield bytes;
  const gzip = new DecompressionStream("gzip");
  const [writer, reader] = [gzip.writable.getWriter(), gzip.readable.getReader()];
  const feed = async () => {
    for (let start = 0; start < bytes.length; start += SLICE) await writer.write(bytes.subarray(start, start + SLICE));
    // Closing a stream that was cut short is such an error: let the reader drain it first.
    await new Promise((resolve) => setTimeout(resolve));
    await writer.close();
  };
  feed().catch(() => {});
  for (;;) {
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    if (!value) return;
    yield value;
  }
}

/** @param {Blob} file */
async function* lines(file) {
  const decoder = new TextDecoder();
  let rest = "";
  let total = 0;
  for await (const chunk of contents(file)) {
    total += chunk.length;
    if (total > MAX_CHARACTERS) throw new Error(t("replay.tooLarge"));
    const parts = decoder.decode(chunk, { stream: true }).split("\n");
    parts[0] = rest + parts[0];
    rest = parts.pop() ?? "";
    yield* parts.filter((line) => line.trim());
  }
  yield rest;
}

/** @param {string} line */
function parse(line) {
  try {
    return JSON.parse(line);
  } catch {
    return null;
  }
}

/** The messages of a file, up to the first that can't be read. @param {Blob} file */
export async function readMessages(file) {
  const messages = [];
  for await (const line of lines(file)) {
    const message = parse(line);
    if (!message) break;
    messages.push(message);
  }
  return messages;
}

/** A simulator's replay ends with its bots' notes.
 * @param {Blob} file @returns {Promise<{notices: Wire.FeedMessage[], notes: Wire.Note[]}>} */
export async function readReplay(file) {
  const [header, ...messages] = await readMessages(file);
  if (header?.type !== "replay") throw new Error(t("replay.foreign"));
  if (!(header.version <= VERSION))
    throw new Error(t("replay.version", { version: String(header.version), known: VERSION }));
  const notices = messages.filter(({ type }) => type !== "note");
  return { notices, notes: messages.filter(({ type }) => type === "note") };
}
