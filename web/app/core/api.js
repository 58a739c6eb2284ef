// The API's client. Routes, parameters, bodies and answers are checked against the OpenAPI document by `tsc`.

import { ApiError } from "./errors.js";
import { keyFor, markAnswered, takesKey } from "./idempotency.js";
import { lapseSession, session, startSession } from "./session.js";

export { ApiError };
export { randomKey } from "./idempotency.js";

const PREFIX = "/api/v1";
const LONGEST_PAGE = 500;
/** A token that expires this soon is refreshed before use. */
const EXPIRY_MARGIN_MS = 30_000;
const TIMEOUT_MS = 20_000;
/** A file may take minutes to send over a slow line. */
const FILE_TIMEOUT_MS = 180_000;
const SMALL_FILE_BYTES = 100_000;

/**
 * @typedef {object} Request
 * @property {object} [path] Values for the route's `{names}`.
 * @property {object} [query]
 * @property {unknown} [body]
 * @property {Record<string, string>} [headers]
 * @property {string} [key] An `Idempotency-Key` that the caller stores, so that a retry works after a reload.
 * @property {AbortSignal} [signal]
 */

/**
 * @param {unknown} error
 * @param {(number | string)[]} causes Statuses and codes.
 * @returns {error is ApiError}
 */
export function isRefusal(error, ...causes) {
  return error instanceof ApiError && (causes.includes(error.status) || causes.includes(error.code));
}

/**
 * Whether a request may have taken effect although it failed.
 * @param {unknown} error
 */
export function mayHaveSucceeded(error) {
  return !(error instanceof ApiError) || error.status === 0 || error.status >= 500;
}

/** @param {unknown} error */
export function isAbort(error) {
  return error instanceof DOMException && error.name === "AbortError";
}

/**
 * A path with a query, from which empty values are left out.
 * @param {string} path
 * @param {object} query
 */
export function withQuery(path, query) {
  const search = new URLSearchParams(
    Object.entries(query).filter(([, value]) => value != null && value !== ""),
  );
  return search.size ? `${path}?${search}` : path;
}

/**
 * @param {string} route
 * @param {Request} [request]
 */
export function apiUrl(route, { path = {}, query = {} } = {}) {
  return withQuery(
    PREFIX + route.replace(/{(\w+)}/g, (_, name) => encodeURIComponent(Reflect.get(path, name))),
    query,
  );
}

/**
 * Sends a request as the signed-in user, and gives the successful response unread: for streams and files.
 * @param {string} method
 * @param {string} route
 * @param {Request} [request]
 */
export function fetchApi(method, route, request = {}) {
  return sendWithKey(method, route, request, async (response) => response);
}

/** @param {Response} response */
const readJson = async (response) => (response.status === 204 ? undefined : response.json());

/**
 * @template T
 * @param {string} method
 * @param {string} route
 * @param {Request} request
 * @param {(response: Response) => Promise<T>} read
 */
async function sendWithKey(method, route, request, read) {
  if (request.key || !takesKey(method, route)) return sendAsUser(method, route, request, read);
  const fingerprint = JSON.stringify([apiUrl(route, request), request.body]);
  const answer = await sendAsUser(method, route, { ...request, key: keyFor(fingerprint) }, read);
  // Only a success drops the key. After an error, an earlier attempt may still reach the server.
  markAnswered(fingerprint);
  return answer;
}

/** The signed-in user's access token, renewed if it is about to expire. */
export async function freshToken() {
  const current = session();
  if (current && current.expires_at - EXPIRY_MARGIN_MS < Date.now()) await renew(current.access_token);
  return session()?.access_token;
}

/**
 * @template T
 * @param {string} method
 * @param {string} route
 * @param {Request} request
 * @param {(response: Response) => Promise<T>} read
 */
async function sendAsUser(method, route, request, read) {
  const token = await freshToken();
  try {
    return await send(method, route, request, read, token);
  } catch (error) {
    if (!token || !isRefusal(error, 401) || error.code === "invalid_credentials") throw error;
    await renew(token);
    return send(method, route, request, read, session()?.access_token);
  }
}

/**
 * @template T
 * @param {string} method
 * @param {string} route
 * @param {Request} request
 * @param {(response: Response) => Promise<T>} read It runs within the request's time limit.
 * @param {string} [token]
 */
async function send(method, route, request, read, token) {
  const { body, key } = request;
  const isFile = body instanceof Blob;
  const headers = new Headers(request.headers);
  const json = method === "PATCH" ? "application/merge-patch+json" : "application/json";
  if (body !== undefined) headers.set("Content-Type", isFile ? "application/octet-stream" : json);
  if (token) headers.set("Authorization", `Bearer ${token}`);
  if (key) headers.set("Idempotency-Key", key);
  // Not `AbortSignal.timeout`, which would also end a stream that has begun.
  const timeout = new AbortController();
  const limit = isFile && body.size > SMALL_FILE_BYTES ? FILE_TIMEOUT_MS : TIMEOUT_MS;
  const timer = setTimeout(() => timeout.abort(), limit);
  const signal = AbortSignal.any([timeout.signal, request.signal ?? []].flat());
  const init = { method, headers, signal, body: isFile ? body : JSON.stringify(body) };
  try {
    const response = await fetch(apiUrl(route, request), init);
    if (!response.ok) throw await refusalOf(response);
    return await read(response);
  } catch (error) {
    if (timeout.signal.aborted)
      throw new ApiError({
        status: 0,
        code: "timeout",
        detail: "The server did not answer in time. Try again.",
      });
    if (error instanceof ApiError || isAbort(error)) throw error;
    throw new ApiError({ status: 0, code: "unreachable", detail: "The server cannot be reached." });
  } finally {
    clearTimeout(timer);
  }
}

/** @param {Response} response */
async function refusalOf(response) {
  const problem = await response.json().catch(() => null);
  const detail = `The server answered with status ${response.status}.`;
  return new ApiError({ status: response.status, code: "unexpected_answer", detail, ...problem });
}

/** @type {Promise<unknown>} */
let renewing = Promise.resolve();

/**
 * Refreshes the tokens under a lock that all tabs share, since a refresh token works only once.
 * @param {string} staleToken
 */
function renew(staleToken) {
  const refresh = async () => {
    const current = session();
    if (current?.access_token !== staleToken) return;
    const isUnchanged = () => session()?.access_token === staleToken;
    try {
      const body = { refresh_token: current.refresh_token };
      const tokens = await send("POST", "/auth/refresh", { body }, readJson);
      if (isUnchanged()) startSession(current.username, tokens);
    } catch (error) {
      if (!isRefusal(error, 401, 403)) throw error;
      if (isUnchanged()) lapseSession();
    }
  };
  // The Web Locks API exists only on https and on localhost.
  const refreshLocked = async () =>
    await (navigator.locks?.request("quarterdeck.renew", refresh) ?? refresh());
  return (renewing = renewing.then(refreshLocked, refreshLocked));
}

/**
 * @param {string} method
 * @returns {(route: string, request?: Request) => Promise<any>}
 */
function caller(method) {
  return (route, request = {}) => sendWithKey(method, route, request, readJson);
}

export const api = {
  get: /** @type {ApiCall<"get">} */ (caller("GET")),
  post: /** @type {ApiCall<"post">} */ (caller("POST")),
  put: /** @type {ApiCall<"put">} */ (caller("PUT")),
  patch: /** @type {ApiCall<"patch">} */ (caller("PATCH")),
  delete: /** @type {ApiCall<"delete">} */ (caller("DELETE")),
};

/**
 * A resource with its `ETag`, for a later `If-Match`.
 * @template {ApiPath<"get">} P
 * @param {P} route
 * @param {ApiOptions<P, "get">} options
 * @returns {Promise<Tagged<ApiAnswer<P, "get">>>}
 */
export function getTagged(route, options) {
  return sendWithKey("GET", route, options, async (response) => ({
    value: await response.json(),
    tag: response.headers.get("ETag") ?? "",
  }));
}

/**
 * Every item of a paged list.
 * @template {ApiPath<"get">} P
 * @param {P} route
 * @param {ApiOptions<P, "get">} [options]
 * @returns {Promise<ApiItem<P>[]>}
 */
export async function getAll(route, options) {
  const request = /** @type {Request} */ (options ?? {});
  const items = [];
  let cursor = null;
  do {
    const page = await caller("GET")(route, {
      ...request,
      query: { limit: LONGEST_PAGE, ...request.query, cursor },
    });
    items.push(...page.items);
    cursor = page.next_cursor;
  } while (cursor);
  return items;
}
