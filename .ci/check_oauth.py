"""Runs the OAuth example with a stock client library, standing in for the user at the consent page."""

import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import urljoin

import requests
from authlib.integrations.requests_client import OAuth2Session

sys.path.insert(0, str(Path(__file__).parents[1] / "examples/python"))
from sign_in import ORIGIN, SERVER, sign_in

API = f"{SERVER}/api/v1"
USER = {"username": "oauth-user", "password": "correct horse battery"}


class ConsentForm(HTMLParser):
    """What a browser would send on pressing the form's first button."""

    def __init__(self) -> None:
        super().__init__()
        self.action = ""
        self.fields: dict[str, str] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        if tag == "form":
            self.action = attributes.get("action", "")
        elif tag in ("input", "button") and "name" in attributes:
            self.fields.setdefault(attributes["name"], attributes.get("value", ""))


def allow(url: str) -> str:
    page = requests.get(url, timeout=10).text
    assert ORIGIN in page and "decks:write" in page
    form = ConsentForm()
    form.feed(page)
    answer = requests.post(urljoin(url, form.action), form.fields | USER, allow_redirects=False, timeout=10)
    return answer.headers["Location"]


def refresh_token(session: OAuth2Session) -> str:
    assert session.token
    return str(session.token["refresh_token"])


requests.post(f"{API}/auth/register", json=USER, timeout=10).raise_for_status()
app = sign_in(allow)
assert app.post(f"{API}/decks", json={"name": "By app", "format": "ensign", "cards": []}).status_code == 201
assert app.post(f"{API}/tokens", json={"name": "Wider", "scopes": ["games:play"]}).status_code == 403

first = refresh_token(app)
app.refresh_token()
assert refresh_token(app) != first
assert [deck["name"] for deck in app.get(f"{API}/decks?mine=true").json()["items"]] == ["By app"]

app.revoke_token(f"{SERVER}/oauth/revoke", token=refresh_token(app)).raise_for_status()
assert app.get(f"{API}/decks?mine=true").status_code == 401
print("Authlib signed in, refreshed and revoked")
