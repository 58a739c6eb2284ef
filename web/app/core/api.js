// The API's client. Routes, parameters, bodies and answers are checked against the OpenAPI document by `tsc`.

import { lapseSession, session, startSession } from "./session.js";

const PREFIX = "/api/v1";
const LONGEST_PAGE = 500;
/** A token this close to its end is renewed before use. */
const EXPIRY_MARGIN_MS = 30_000;

/**
 * @typedef {object} Request
 * @property {object} [path] Values for the route's `{names}`.
 * @property {object} [query]
 * @property {unknown} [body]
 * @property {Record<string, string>} [headers]
 * @property {AbortSignal} [signal]
 */

/** A refusal by the API, or with status 0 a failure to reach it. */
export class ApiError extends Error {
  /** @param {Pick<Schema<"Problem">, "status" | "code" | "detail"> & Partial<Schema<"Problem">>} problem */
  constructor(problem) {
    super(problem.detail);
    this.status = problem.status;
    this.code = problem.code;
    this.problem = problem;
  }
}

/**
 * @param {unknown} error
 * @param {(number | string)[]} causes Statuses and codes.
 * @returns {error is ApiError}
 */
export function isRefusal(error, ...causes) {
  return error instanceof ApiError && (causes.includes(error.status) || causes.includes(error.code));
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
export async function fetchApi(method, route, request = {}) {
  const current = session();
  if (current && current.expires_at - EXPIRY_MARGIN_MS < Date.now()) await renew(current.access_token);
  const token = session()?.access_token;
  try {
    return await send(method, route, request, token);
  } catch (error) {
    if (!token || !isRefusal(error, 401) || error.code === "invalid_credentials") throw error;
    await renew(token);
    return send(method, route, request, session()?.access_token);
  }
}

/**
 * @param {string} method
 * @param {string} route
 * @param {Request} request
 * @param {string} [token]
 */
async function send(method, route, request, token) {
  const { body, signal } = request;
  const isFile = body instanceof Blob;
  const headers = new Headers(request.headers);
  const json = method === "PATCH" ? "application/merge-patch+json" : "application/json";
  if (body !== undefined) headers.set("Content-Type", isFile ? "application/octet-stream" : json);
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const init = { method, headers, signal, body: isFile ? body : JSON.stringify(body) };
  const response = await fetch(apiUrl(route, request), init).catch(unreachable);
  if (response.ok) return response;
  const problem = await response.json().catch(() => null);
  const detail = `The server answered with status ${response.status}.`;
  throw new ApiError({ status: response.status, code: "unexpected_answer", detail, ...problem });
}

/**
 * @param {unknown} error
 * @returns {never}
 */
function unreachable(error) {
  if (isAbort(error)) throw error;
  throw new ApiError({ status: 0, code: "unreachable", detail: "The server cannot be reached." });
}

/** @type {Promise<unknown>} */
let renewing = Promise.resolve();

/**
 * A refresh token works once, so requests and tabs take turns, and all but the first find the work done.
 * @param {string} staleToken
 */
function renew(staleToken) {
  const trade = async () => {
    const current = session();
    if (current?.access_token !== staleToken) return;
    const isUnchanged = () => session()?.access_token === staleToken;
    try {
      const response = await send("POST", "/auth/refresh", {
        body: { refresh_token: current.refresh_token },
      });
      const tokens = await response.json();
      if (isUnchanged()) startSession(current.username, tokens);
    } catch (error) {
      if (!isRefusal(error, 401, 403)) throw error;
      if (isUnchanged()) lapseSession();
    }
  };
  // Locks exist only on https and on localhost.
  const turn = async () => await (navigator.locks?.request("quarterdeck.renew", trade) ?? trade());
  return (renewing = renewing.then(turn, turn));
}

/**
 * @param {string} method
 * @returns {(route: string, request?: Request) => Promise<any>}
 */
function caller(method) {
  return async (route, request) => {
    const response = await fetchApi(method, route, request);
    return response.status === 204 ? undefined : response.json().catch(unreachable);
  };
}

export const api = {
  get: /** @type {ApiCall<"get">} */ (caller("GET")),
  post: /** @type {ApiCall<"post">} */ (caller("POST")),
  put: /** @type {ApiCall<"put">} */ (caller("PUT")),
  patch: /** @type {ApiCall<"patch">} */ (caller("PATCH")),
  delete: /** @type {ApiCall<"delete">} */ (caller("DELETE")),
};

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

/** A value for `Idempotency-Key`. `crypto.randomUUID` would need https. */
export function randomKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
