import { api, isRefusal } from "../../core/api.js";
import { getSystem } from "../../core/catalogue.js";
import { username } from "../../core/session.js";
import { confirmAction } from "../../ui/dialog.js";

/**
 * Opens a table. The owner of a private game is offered to make each guest a reader of it.
 * @param {Schema<"GameInput">} body
 * @returns {Promise<Schema<"Game">>}
 */
export async function openTable(body) {
  try {
    return await api.post("/games", { body });
  } catch (error) {
    if (!isRefusal(error, "not_a_member")) throw error;
    const { id, name, owner } = await getSystem(body.system);
    const guest = body.seats[Number(error.problem.errors?.[0]?.pointer.split("/")[2])]?.invite;
    const consequence = `${name} is private. As a reader, ${guest} can see its cards and build decks with them.`;
    const mayAdd = guest && owner === username();
    if (
      !mayAdd ||
      !(await confirmAction(`Add ${guest} as a reader?`, consequence, "Add and invite", { isSafe: true }))
    )
      throw error;
    await api.put("/systems/{id}/members/{username}", {
      path: { id, username: guest },
      body: { role: "reader" },
    });
    return openTable(body);
  }
}
