// Signs the user in by OAuth 2 with PKCE. There is no app to register: the editor's origin is its client id.

import * as oauth from "oauth4webapi";
import { API, config } from "./config.js";

const CLIENT = { client_id: location.origin };
const REDIRECT = `${location.origin}/`;
// A server on this machine has no https.
const OPTIONS = { [oauth.allowInsecureRequests]: new URL(config.server).hostname === "127.0.0.1" };

/** @returns {oauth.TokenEndpointResponse | null} */
const tokens = () => JSON.parse(localStorage.getItem("tokens") ?? "null");

export const isSignedIn = () => tokens() !== null;

async function discover() {
  const issuer = new URL(config.server);
  const response = await oauth.discoveryRequest(issuer, { ...OPTIONS, algorithm: "oauth2" });
  return oauth.processDiscoveryResponse(issuer, response);
}

/** Sends the user to Quarterdeck's consent page. */
export async function signIn() {
  const verifier = oauth.generateRandomCodeVerifier();
  const state = oauth.generateRandomState();
  sessionStorage.setItem("sign-in", JSON.stringify({ verifier, state }));
  const query = new URLSearchParams({
    client_id: CLIENT.client_id,
    redirect_uri: REDIRECT,
    response_type: "code",
    scope: "decks:read decks:write",
    code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
    code_challenge_method: "S256",
    state,
  });
  location.assign(`${(await discover()).authorization_endpoint}?${query}`);
}

/** Trades the code for tokens, if the user has just come back from the consent page. */
export async function finishSignIn() {
  const pending = sessionStorage.getItem("sign-in");
  const answer = new URLSearchParams(location.search);
  if (!pending || !answer.has("state")) return;
  sessionStorage.removeItem("sign-in");
  history.replaceState(null, "", REDIRECT);
  if (answer.get("error") === "access_denied") return;

  const { verifier, state } = JSON.parse(pending);
  const server = await discover();
  const code = oauth.validateAuthResponse(server, CLIENT, answer, state);
  const response = await oauth.authorizationCodeGrantRequest(
    server,
    CLIENT,
    oauth.None(),
    code,
    REDIRECT,
    verifier,
    OPTIONS,
  );
  localStorage.setItem(
    "tokens",
    JSON.stringify(await oauth.processAuthorizationCodeResponse(server, CLIENT, response)),
  );
}

export async function signOut() {
  await oauth.revocationRequest(
    await discover(),
    CLIENT,
    oauth.None(),
    tokens()?.refresh_token ?? "",
    OPTIONS,
  );
  localStorage.removeItem("tokens");
}

async function refresh() {
  const server = await discover();
  const response = await oauth.refreshTokenGrantRequest(
    server,
    CLIENT,
    oauth.None(),
    tokens()?.refresh_token ?? "",
    OPTIONS,
  );
  // The sign-in has expired or been revoked.
  if (response.status === 400) localStorage.removeItem("tokens");
  localStorage.setItem(
    "tokens",
    JSON.stringify(await oauth.processRefreshTokenResponse(server, CLIENT, response)),
  );
}

/**
 * Calls the API as the user. It throws where the same request should be sent again later.
 * @param {string} method
 * @param {string} path
 * @param {Record<string, string>} [headers]
 * @param {object} [body]
 */
export async function request(method, path, headers, body) {
  const send = () =>
    fetch(API + path, {
      method,
      headers: {
        ...headers,
        Authorization: `Bearer ${tokens()?.access_token}`,
        "Content-Type": "application/json",
      },
      body: body && JSON.stringify(body),
    });
  let response = await send();
  if (response.status === 401) response = await refresh().then(send);
  if ([401, 429].includes(response.status) || response.status >= 500)
    throw new Error(`The server answered ${response.status}.`);
  return response;
}
