import { apiUrl, fetchApi } from "../core/api.js";
import { getSystem, listSets, roleIn, systemOf } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { username } from "../core/session.js";

const ROUTE = "/cards/{id}/image.svg";

/**
 * A card as the server draws it, as wide as its container. A card's own `image_url` is never shown, since it would
 * tell another host who is looking.
 * @param {{ id: string, name: string, revision?: number }} card
 * @param {{ eager?: boolean }} [options] `eager` loads it even while it is off the screen.
 */
export function cardPicture({ id, name, revision }, { eager = false } = {}) {
  const loading = eager ? "eager" : "lazy";
  const image = h("img.card-picture", { alt: name, width: 630, height: 880, loading, draggable: "false" });
  // A browser reuses a picture by its address for as long as the page lives, so an erratum needs a new one.
  const request = { path: { id }, query: { v: revision } };
  const showPublic = () => (image.src = apiUrl(ROUTE, request));
  const showPrivate = async () => {
    image.src = URL.createObjectURL(await (await fetchApi("GET", ROUTE, request)).blob());
    image.addEventListener("load", () => URL.revokeObjectURL(image.src));
  };
  if (!username()) showPublic();
  else {
    const shown = mayBePrivate(id).then((isPrivate) => (isPrivate ? showPrivate() : void showPublic()));
    // If the picture cannot be loaded, its alt text shows the name.
    shown.catch(() => image.dispatchEvent(new Event("error")));
  }
  return image;
}

/**
 * An `img` cannot send a token, which the user's private systems, fan cards and taken-down sets need.
 * @param {string} id
 */
async function mayBePrivate(id) {
  if (id.includes(`.${username()}~`)) return true;
  const system = await getSystem(systemOf(id));
  if (!(await roleIn(system))) return false;
  return system.visibility === "private" || (await listSets(system.id)).some((set) => set.taken_down);
}
