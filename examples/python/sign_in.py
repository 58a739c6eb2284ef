"""Signs a user in to your editor with OAuth 2 and PKCE, using Authlib. There is no app to register."""

import os
import secrets
from collections.abc import Callable

import requests
from authlib.integrations.requests_client import OAuth2Session

SERVER = os.environ.get("QUARTERDECK_URL", "http://127.0.0.1:8080")
# Your editor's origin is its client id. It has to be https, or loopback as here.
ORIGIN = "http://127.0.0.1:5173"


def sign_in(visit: Callable[[str], str]) -> OAuth2Session:
    """`visit` shows the consent page to the user, and returns the URL that they are sent back to."""
    server = requests.get(f"{SERVER}/.well-known/oauth-authorization-server", timeout=10).json()
    session = OAuth2Session(
        ORIGIN,
        scope="decks:read decks:write",
        redirect_uri=f"{ORIGIN}/callback",
        code_challenge_method="S256",
        token_endpoint=server["token_endpoint"],
    )
    verifier = secrets.token_urlsafe(48)
    url, state = session.create_authorization_url(server["authorization_endpoint"], code_verifier=verifier)
    session.fetch_token(authorization_response=visit(url), state=state, code_verifier=verifier)
    return session


if __name__ == "__main__":
    signed_in = sign_in(lambda url: input(f"Open {url}\nand paste the address that it leads to: "))
    print([deck["name"] for deck in signed_in.get(f"{SERVER}/api/v1/decks?mine=true").json()["items"]])
