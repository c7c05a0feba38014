/** Sending a new version: one file, a zip or a folder. */
import { h, setText } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { attempt, field, note } from "../lib/widgets.js";
import { team } from "./client.js";

/** What tools leave in a bot's folder, and the bot does not need. */
const LEFT_OUT = /\/(\.[^/]+|__pycache__|venv)(\/|$)/;

/** @param {number} bytes */
export const sizeText = (bytes) =>
  bytes < 1e6 ? t("size.kilobytes", { size: Math.ceil(bytes / 1000) }) : t("size.megabytes", { size: bytes / 1e6 });

/** @param {File} file @returns {Promise<string>} */
const base64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(t("submit.unreadable", { name: file.name })));
    reader.readAsDataURL(file);
  });

/** A server hangs up on a body past its limit, and a browser then can't read why. @param {number} size @param {number} most */
function checkSize(size, most) {
  if (size > most) throw new Error(t("submit.tooLarge", { size: sizeText(size), most: sizeText(most) }));
}

/** @param {File[]} chosen @param {Api.SubmissionLimits} limits */
async function packFolder(chosen, limits) {
  const files = chosen.filter((file) => !LEFT_OUT.test(file.webkitRelativePath));
  if (files.length > limits.files) throw new Error(t("submit.tooMany", { count: files.length, most: limits.files }));
  checkSize(
    files.reduce((sum, { size }) => sum + size, 0),
    limits.uploadBytes,
  );
  const entries = await Promise.all(files.map(async (file) => [file.webkitRelativePath, await base64(file)]));
  return new Blob([JSON.stringify({ files: Object.fromEntries(entries) })], { type: "application/json" });
}

/** @param {Api.SubmissionLimits} limits @param {() => Promise<unknown>} reload @param {AbortSignal} signal */
export function submitForm(limits, reload, signal) {
  const outcome = h("p", { role: "status" });

  /** @param {File[]} files a folder's, or one alone */
  async function send(files) {
    const [first] = files;
    if (!first) return;
    setText(outcome, t("submit.sending"));
    try {
      const folder = Boolean(first.webkitRelativePath);
      const body = folder ? await packFolder(files, limits) : first.slice();
      checkSize(body.size, limits.uploadBytes);
      /** @type {Api.Version} */
      const { version } = await team.post("versions", body, { name: folder ? "" : first.name });
      setText(outcome, t("submit.sent", { version }));
    } catch (error) {
      setText(outcome, "");
      throw error;
    }
    await reload();
  }

  /** @param {Attributes} kind */
  function picker(kind) {
    const input = h("input", { type: "file", ...kind });
    input.addEventListener("change", async () => {
      await attempt(() => send([...(input.files ?? [])]));
      input.value = "";
    });
    return input;
  }

  /** @param {DragEvent} event */
  function drop(event) {
    event.preventDefault();
    const items = [...(event.dataTransfer?.items ?? [])];
    attempt(() => {
      if (items.length > 1 || items[0]?.webkitGetAsEntry()?.isDirectory) throw new Error(t("submit.dropOne"));
      return send([...(event.dataTransfer?.files ?? [])]);
    });
  }
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  addEventListener("drop", drop, { signal });

  const most = { size: sizeText(limits.uploadBytes), files: limits.files, count: limits.versionsPerHour };
  return [
    h("div.row", field(t("submit.file"), picker({})), field(t("submit.folder"), picker({ webkitdirectory: true }))),
    note(t("submit.terms", most)),
    outcome,
  ];
}
