// Sends pictures and ZIPs of them to a set, and tells how far that has come.

import { api, ApiError, apiUrl, freshToken, isRefusal } from "../../core/api.js";

const ROUTE = "/systems/{id}/sets/{set}/art";

/** @typedef {Schema<"ArtReport">} Report */
/** @typedef {{ path: { id: string, set: string }, fit?: Schema<"ArtFit">, signal: AbortSignal }} Target */
/** @typedef {(label: string, share: number) => void} OnProgress */

/** @returns {Report} */
export const emptyReport = () => ({ stored: 0, whole_cards: 0, unchanged: 0, skipped: [] });

/**
 * Sends files in turn. `report` grows as they go, so it also tells what was stored before a failure.
 * @param {File[]} files
 * @param {Target} target
 * @param {Report} report
 * @param {OnProgress} onProgress
 */
export async function sendArt(files, target, report, onProgress) {
  const { path, fit, signal } = target;
  for (const [index, file] of files.entries()) {
    onProgress(`Sending ${file.name} (${index + 1} of ${files.length})`, index / files.length);
    const sent = /\.zip$/i.test(file.name)
      ? sendZip(file, target, onProgress)
      : api.put(ROUTE, { path, query: { fit, name: file.name }, body: file, signal });
    const part = await sent.catch((error) => skippedBy(error, file));
    report.stored += part.stored;
    report.whole_cards += part.whole_cards;
    report.unchanged += part.unchanged;
    report.skipped.push(...part.skipped);
  }
}

/**
 * A file that is of no use does not stop the others.
 * @param {unknown} error
 * @param {File} file
 * @returns {Report}
 */
function skippedBy(error, file) {
  if (!isRefusal(error, "invalid_archive", 413)) throw error;
  const { errors = [], detail } = error.problem;
  const skipped = errors.map(({ pointer, message }) => ({
    file: pointer.slice(1).replaceAll("~1", "/").replaceAll("~0", "~"),
    reason: message,
  }));
  return { ...emptyReport(), skipped: skipped.length ? skipped : [{ file: file.name, reason: detail }] };
}

/**
 * `fetch` cannot tell how much of a body it has sent, so this uses `XMLHttpRequest`.
 * @param {File} file
 * @param {Target} target
 * @param {OnProgress} onProgress
 * @returns {Promise<Report>}
 */
async function sendZip(file, { path, fit, signal }, onProgress) {
  const request = new XMLHttpRequest();
  request.open("PUT", apiUrl(ROUTE, { path, query: { fit } }));
  request.setRequestHeader("Authorization", `Bearer ${await freshToken()}`);
  request.setRequestHeader("Content-Type", "application/octet-stream");
  request.setRequestHeader("Accept", "text/event-stream");
  const lastEvent = () => {
    const complete = request.responseText.slice(0, request.responseText.lastIndexOf("\n\n") + 1);
    const [, data = "{}"] = /^data: (.*)/.exec(complete.slice(complete.lastIndexOf("\ndata: ") + 1)) ?? [];
    return JSON.parse(data);
  };
  request.upload.onprogress = ({ loaded, total }) => onProgress(`Sending ${file.name}`, loaded / total);
  request.onprogress = () => {
    const { progress } = lastEvent();
    if (progress?.total)
      onProgress(`Reading pictures: ${progress.done} of ${progress.total}`, progress.done / progress.total);
  };
  signal.throwIfAborted();
  signal.addEventListener("abort", () => request.abort());
  await new Promise((ended) => {
    request.onloadend = ended;
    request.send(file);
  });
  signal.throwIfAborted();
  if (request.getResponseHeader("Content-Type") === "application/problem+json")
    throw new ApiError(JSON.parse(request.responseText));
  const { report, problem } = lastEvent();
  if (report) return report;
  const detail =
    request.status === 413
      ? "The server takes no ZIP of this size. Choose the pictures themselves instead."
      : "The upload was cut short. Send it again: pictures that were stored are passed over quickly.";
  throw new ApiError(problem ?? { status: request.status, code: "unreachable", detail });
}
