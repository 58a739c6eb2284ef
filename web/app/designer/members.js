// Who works on a game, and handing it on.

import { api, getAll } from "../core/api.js";
import { h } from "../core/dom.js";
import { username } from "../core/session.js";
import { caption } from "../core/text.js";
import { button, field, form, iconButton, select } from "../ui/controls.js";
import { confirmAction } from "../ui/dialog.js";
import { panel, records } from "../ui/records.js";
import { notice } from "../ui/states.js";
import { publish, systemUrl } from "./parts.js";

/** @typedef {Schema<"Member">} Member */

/** @type {[Member["role"], string][]} */
const ROLES = [
  ["reader", "Reader"],
  ["maintainer", "Maintainer"],
];
const POWERS = {
  reader: "Uses the game and its formats while they are private",
  maintainer: "Changes its cards and formats, and reads its private fields",
};

/** @param {Member | undefined} member */
export function roleBadges(member) {
  return [
    member && h("span.badge.info", caption(member.role)),
    member?.offered_ownership && h("span.badge.warn", "Offered ownership"),
  ];
}

/**
 * For the game's owner and its members.
 * @param {System} system
 * @param {AbortSignal} signal
 */
export async function membersPanel(system, signal) {
  const members = await getAll("/systems/{id}/members", { path: { id: system.id }, signal });
  const isOwner = system.owner === username();
  const owner = {
    title: [h("b", system.owner), h("span.badge.info", "Owner")],
    about: "Also chooses the members and who can see the game",
  };
  const isOffered = members.some((member) => member.username === username() && member.offered_ownership);
  const accept = () => handOn(system, username() ?? "", `${system.name} is yours.`);
  return panel(
    "Members",
    null,
    isOffered &&
      notice(
        "info",
        h(
          "div.row.spread",
          "You may take this game over. It will count toward your storage.",
          button("Become its owner", accept, { class: "primary small" }),
        ),
      ),
    records([owner, ...members.map((member) => memberRecord(member, system))], ""),
    isOwner && invitation(system),
  );
}

/**
 * @param {System} system
 * @param {string} name
 * @param {string} done
 */
function handOn({ id }, name, done) {
  const write = () => api.put("/systems/{id}/owner", { path: { id }, body: { username: name } });
  return publish(write, done, systemUrl(id));
}

/**
 * @param {System} system
 * @param {string} name
 * @param {string} role
 */
function giveRole({ id }, name, role) {
  const request = { path: { id, username: name }, body: { role: /** @type {Member["role"]} */ (role) } };
  return publish(
    () => api.put("/systems/{id}/members/{username}", request),
    `${name} is a ${role}.`,
    systemUrl(id),
  );
}

/**
 * @param {Member} member
 * @param {System} system
 */
function memberRecord(member, system) {
  const { username: name, role, offered_ownership: isOffered } = member;
  const record = { title: [h("b", name), roleBadges(member)], about: POWERS[role] };
  const remove = () =>
    api.delete("/systems/{id}/members/{username}", { path: { id: system.id, username: name } });
  if (name === username()) {
    const leave = async () =>
      (await confirmAction(`Leave ${system.name}?`, "Only its owner can add you again.", "Leave")) &&
      publish(remove, `You have left ${system.name}.`, "/designer");
    return { ...record, actions: button("Leave", leave, { class: "small" }) };
  }
  if (system.owner !== username()) return record;

  const offer = async () => {
    const consequence = `Once ${name} accepts, the game is theirs, and you are one of its maintainers.`;
    if (await confirmAction(`Hand ${system.name} on?`, consequence, "Offer it"))
      await handOn(system, name, `It is offered to ${name}.`);
  };
  const withdraw = () => handOn(system, username() ?? "", "The offer is withdrawn.");
  const otherRole = role === "reader" ? "maintainer" : "reader";
  const actions = [
    role === "maintainer" &&
      button(isOffered ? "Withdraw the offer" : "Hand it on", isOffered ? withdraw : offer, {
        class: "small",
      }),
    button(`Make a ${otherRole}`, () => giveRole(system, name, otherRole), { class: "small" }),
    iconButton("close", `Remove ${name}`, () => publish(remove, `${name} is removed.`, systemUrl(system.id))),
  ];
  return { ...record, actions };
}

/** @param {System} system */
function invitation(system) {
  const name = h("input", {
    name: "/username",
    "data-codes": "not_found",
    required: true,
    pattern: "\\s*[\\w\\-]+\\s*",
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
  });
  const role = select(ROLES, "reader");
  return form(
    () => giveRole(system, name.value.trim(), role.value),
    h("div.columns", field("Username", name), field("Role", role)),
    h("div.row.end", h("button", "Add the member")),
  );
}
