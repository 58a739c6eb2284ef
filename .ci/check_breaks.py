"""Fails if the OpenAPI document breaks a client of the released one, unless CHANGELOG.md lists that break.

The server has to accept every request that it used to, and send only answers that the old document describes.
`openapi/breaks.toml` ties each break that is meant to its row of the changelog.
"""

import gzip
import json
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
ANY_TYPE = ["array", "boolean", "number", "null", "object", "string"]
LOWER_BOUNDS = ["minimum", "minLength", "minItems"]
UPPER_BOUNDS = ["maximum", "maxLength", "maxItems"]

Json = dict[str, Any]


def alternatives(document: Json, schema: Json | bool) -> list[Json]:
    """A schema as plain choices of one type each. One that came from a component has its name."""
    if isinstance(schema, bool):
        return alternatives(document, {}) if schema else []
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return [
            {"name": name} | each for each in alternatives(document, document["components"]["schemas"][name])
        ]
    if members := schema.get("oneOf") or schema.get("anyOf"):
        return [each for member in members for each in alternatives(document, member)]
    if "allOf" in schema:
        merged: list[Json] = [{}]
        for part in schema["allOf"]:
            merged = [combined(left, right) for left in merged for right in alternatives(document, part)]
        return merged
    types = schema.get("type", ANY_TYPE)
    return [schema | {"type": kind} for kind in ([types] if isinstance(types, str) else types)]


def combined(left: Json, right: Json) -> Json:
    properties = left.get("properties", {}) | right.get("properties", {})
    required = left.get("required", []) + right.get("required", [])
    return left | right | {"properties": properties, "required": required}


def game_prefixes(document: Json) -> set[str]:
    """What the names of each game's components start with, such as `Naval`."""
    views = document["components"]["schemas"]["GameView"]["oneOf"]
    return {view["$ref"].rpartition("/")[2].removesuffix("View") for view in views}


class Comparison:
    """Finds the values that one side may send and the other cannot take."""

    def __init__(self, sender: Json, receiver: Json, *, is_request: bool) -> None:
        self.sender = sender
        self.receiver = receiver
        self.is_request = is_request
        self.new_games = tuple(game_prefixes(sender) - game_prefixes(receiver))
        self.change = "no longer takes" if is_request else "may now be"
        # Also ends the walk through a type that refers to itself.
        self.known: dict[tuple[str, str, str], set[str]] = {}

    def schemas(self, sent: Json, taken: Json, place: str) -> set[str]:
        choices = alternatives(self.receiver, taken)
        breaks: set[str] = set()
        for value in alternatives(self.sender, sent):
            # A new game's events and actions may share a tag with another's, but only its tables send them.
            if value.get("name", "").startswith(self.new_games):
                continue
            kinds = {value["type"], "number"} if value["type"] == "integer" else {value["type"]}
            same_type = [choice for choice in choices if choice["type"] in kinds]
            same_tag = [choice for choice in same_type if tag(choice) == tag(value) or not tag(choice)]
            # The API promises new kinds of events, actions and games.
            if same_type and not same_tag and not self.is_request:
                continue
            outcomes = [self.choices(value, choice, place) for choice in same_tag]
            unmatched = {f"{place} {self.change} {tag(value) or value['type']}"}
            breaks |= min(outcomes, key=len, default=unmatched)
        return breaks

    def choices(self, sent: Json, taken: Json, place: str) -> set[str]:
        released = sent if self.is_request else taken
        place = released.get("name", place) if released["type"] == "object" or "enum" in released else place
        key = (place, json.dumps(sent), json.dumps(taken))
        if key not in self.known:
            self.known[key] = set()
            self.known[key] = set(self.own_faults(sent, taken, place)) | self.nested_faults(
                sent, taken, place
            )
        return self.known[key]

    def own_faults(self, sent: Json, taken: Json, place: str) -> Iterator[str]:
        if "enum" in taken:
            unknown = [each for each in sent.get("enum", ["any"]) if each not in taken["enum"]]
            yield from (f"{place} {self.change} {each}" for each in unknown)
        for name in set(taken.get("required", [])) - set(sent.get("required", [])):
            yield f"{place}.{name} {'is now required' if self.is_request else 'may now be missing'}"
        released, current = (sent, taken) if self.is_request else (taken, sent)
        for name in set(released.get("properties", {})) - set(current.get("properties", {})):
            yield f"{place}.{name} is gone"
        if self.is_request:
            tighter = [
                key for key in LOWER_BOUNDS if key in taken and taken[key] > sent.get(key, -float("inf"))
            ]
            tighter += [
                key for key in UPPER_BOUNDS if key in taken and taken[key] < sent.get(key, float("inf"))
            ]
            tighter += [key for key in ["pattern"] if key in taken and taken[key] != sent.get(key)]
            yield from (f"{place} has a stricter {key}" for key in tighter)

    def nested_faults(self, sent: Json, taken: Json, place: str) -> set[str]:
        breaks: set[str] = set()
        for name, schema in sent.get("properties", {}).items():
            if name in taken.get("properties", {}):
                breaks |= self.schemas(schema, taken["properties"][name], f"{place}.{name}")
        for key in ("items", "additionalProperties"):
            if key in sent and key in taken:
                breaks |= self.schemas(sent[key], taken[key], f"{place}[]")
        return breaks

    def bodies(self, sent: Json, taken: Json, place: str) -> set[str]:
        released, current = (sent, taken) if self.is_request else (taken, sent)
        breaks = {f"{place} has no {kind}" for kind in released if kind not in current}
        for kind in sent.keys() & taken.keys():
            breaks |= self.schemas(sent[kind].get("schema", {}), taken[kind].get("schema", {}), place)
        return breaks


def tag(schema: Json) -> str:
    """What tells an object from the other members of its union."""
    tags = (schema.get("properties", {}).get(name, {}).get("enum", []) for name in ("type", "kind", "system"))
    return next((values[0] for values in tags if len(values) == 1), "")


def operation_breaks(old: Json, new: Json, place: str, requests: Comparison, answers: Comparison) -> set[str]:
    breaks = {f"{place} has another {key}" for key in ["operationId"] if old[key] != new[key]}
    # An empty list, like an empty way, asks for no credentials.
    old_ways = old["security"] or [{}]
    new_ways = new["security"] or [{}]
    if {} not in new_ways and any(way not in new_ways for way in old_ways):
        breaks.add(f"{place} needs other credentials")

    before = {each["name"]: each for each in old.get("parameters", [])}
    after = {each["name"]: each for each in new.get("parameters", [])}
    breaks |= {f"{place} parameter {name} is gone" for name in before.keys() - after.keys()}
    for name, parameter in after.items():
        if parameter.get("required") and not before.get(name, {}).get("required"):
            breaks.add(f"{place} parameter {name} is now required")
        if name in before:
            breaks |= requests.schemas(
                before[name]["schema"], parameter["schema"], f"{place} parameter {name}"
            )

    old_body = old.get("requestBody", {})
    new_body = new.get("requestBody", {})
    if new_body.get("required") and not old_body.get("required"):
        breaks.add(f"{place} now needs a body")
    breaks |= requests.bodies(old_body.get("content", {}), new_body.get("content", {}), f"{place} request")

    for status, answer in old["responses"].items():
        if status in new["responses"]:
            current = new["responses"][status]
            breaks |= answers.bodies(current.get("content", {}), answer.get("content", {}), f"{place} answer")
            gone = answer.get("headers", {}).keys() - current.get("headers", {}).keys()
            breaks |= {f"{place} header {name} is gone" for name in gone}
        elif status.startswith("2"):
            breaks.add(f"{place} no longer answers {status}")
    added = new["responses"].keys() - old["responses"].keys()
    return breaks | {f"{place} may now answer {status}" for status in added if status.startswith("2")}


def all_breaks(old: Json, new: Json) -> set[str]:
    requests = Comparison(old, new, is_request=True)
    answers = Comparison(new, old, is_request=False)
    breaks: set[str] = set()
    for path, operations in old["paths"].items():
        for method, operation in operations.items():
            place = f"{method.upper()} {path.removeprefix('/api/v1')}"
            current = new["paths"].get(path, {}).get(method)
            breaks |= (
                operation_breaks(operation, current, place, requests, answers)
                if current
                else {f"{place} is gone"}
            )
    return breaks


def check_self(document: Json) -> None:
    """Breaks a copy of a document in several ways, each of which has to be found."""
    broken = json.loads(json.dumps(document))
    schemas = broken["components"]["schemas"]
    del broken["paths"]["/api/v1/decks/repair"]
    broken["paths"]["/api/v1/auth/login"]["post"]["security"] = [{"bearer": []}]
    del schemas["Verdict"]["properties"]["legal"]
    schemas["Violation"]["properties"]["actual"]["type"] = "string"
    schemas["Deck"]["required"].remove("name")
    schemas["DeckInput"]["required"].append("tags")
    schemas["DeckInput"]["properties"]["name"]["maxLength"] = 20
    schemas["Visibility"]["enum"] = ["private", "public", "friends"]
    assert all_breaks(document, broken) == {
        "POST /decks/repair is gone",
        "POST /auth/login needs other credentials",
        "Verdict.legal is gone",
        "Violation.actual may now be string",
        "Deck.name may now be missing",
        "DeckInput.tags is now required",
        "DeckInput.name has a stricter maxLength",
        "Visibility no longer takes unlisted",
        "Visibility may now be friends",
    }, all_breaks(document, broken)


def main() -> None:
    released = json.loads(gzip.decompress((ROOT / "openapi/released.json.gz").read_bytes()))
    check_self(released)
    found = all_breaks(released, json.loads((ROOT / "openapi/openapi.json").read_text()))
    meant = tomllib.loads((ROOT / "openapi/breaks.toml").read_text())
    listed = {each for breaks in meant.values() for each in breaks}
    rows = (
        (ROOT / "CHANGELOG.md").read_text().partition("### Breaking, for API clients")[2].partition("\n#")[0]
    )

    faults = [f"This breaks clients of the release: {each}" for each in sorted(found - listed)]
    faults += [f"openapi/breaks.toml lists what is no break: {each}" for each in sorted(listed - found)]
    faults += [f"CHANGELOG.md has no breaking change that says: {row}" for row in meant if row not in rows]
    if faults:
        sys.exit("\n".join(faults))
    print(f"{len(found)} differences break clients of the release, and the changelog lists each")


if __name__ == "__main__":
    main()
