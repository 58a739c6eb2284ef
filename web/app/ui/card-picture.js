import { apiUrl, fetchApi } from "../core/api.js";
import { getSystem, systemOf } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { username } from "../core/session.js";

const ROUTE = "/cards/{id}/image.svg";

/**
 * A card as the server draws it, as wide as its container. A card's own `image_url` is never shown, since it would
 * tell another host who is looking.
 * @param {{ id: string, name: string }} card
 * @param {{ eager?: boolean }} [options] `eager` loads it even while it is off the screen.
 */
export function cardPicture({ id, name }, { eager = false } = {}) {
  const loading = eager ? "eager" : "lazy";
  const image = h("img.card-picture", { alt: name, width: 630, height: 880, loading, draggable: "false" });
  const request = { path: { id } };
  const showPublic = () => (image.src = apiUrl(ROUTE, request));
  const showPrivate = async () => {
    image.src = URL.createObjectURL(await (await fetchApi("GET", ROUTE, request)).blob());
    image.addEventListener("load", () => URL.revokeObjectURL(image.src));
  };
  if (!username()) showPublic();
  else {
    const shown = mayBePrivate(id).then((isPrivate) => (isPrivate ? showPrivate() : void showPublic()));
    // The name stands in for a picture that cannot be had.
    shown.catch(() => image.dispatchEvent(new Event("error")));
  }
  return image;
}

/**
 * An `img` cannot send a token, which the user's private systems and fan cards need.
 * @param {string} id
 */
async function mayBePrivate(id) {
  return id.includes(`.${username()}~`) || (await getSystem(systemOf(id))).visibility === "private";
}
