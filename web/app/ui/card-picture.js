import { apiUrl, fetchApi } from "../core/api.js";
import { getSystem, listSets, roleIn, systemOf } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { username } from "../core/session.js";

/** @typedef {{ id: string, name: string, revision?: number, printings?: Card["printings"] }} Pictured */

/** How often this page has published, which may change how any card is drawn. */
let edition = 0;

/** Call it after publishing. */
export function redrawPictures() {
  edition++;
}

/**
 * A card with art is a JPEG, which is far lighter than an SVG that holds the art. Its address changes with the card.
 * @param {Pictured} card
 * @param {{ large?: boolean, set?: string, face?: "front" | "back" }} options
 */
function requestFor({ id, revision, printings = [] }, { large, set, face }) {
  const printing =
    printings.find((printing) => printing.set === set) ??
    printings.findLast(({ art }) => art) ??
    printings.at(-1);
  const art = face === "back" ? printing?.back_art : printing?.art;
  if (art) {
    const query = Object.fromEntries(new URL(art.picture_url, location.origin).searchParams);
    return {
      route: "/cards/{id}/image.jpg",
      path: { id },
      query: { ...query, size: large ? "large" : "small" },
    };
  }
  // A browser reuses a picture by its address for as long as the page lives, so an erratum needs a new one.
  const query = { v: revision, set: printing?.set === set ? set : null, face, stamp: edition || null };
  return { route: "/cards/{id}/image.svg", path: { id }, query };
}

/**
 * A card as the server draws it, as wide as its container. A card's own `image_url` is never shown, since it would
 * tell another host who is looking.
 * @param {Pictured} card
 * @param {{ eager?: boolean, large?: boolean, set?: string, face?: "front" | "back" }} [options] `eager` loads it
 *   even while it is off the screen. `large` is for a card that is not one of a grid. `set` chooses a printing.
 */
export function cardPicture(card, { eager = false, ...options } = {}) {
  const { id, name } = card;
  const loading = eager ? "eager" : "lazy";
  const image = h("img.card-picture", { alt: name, width: 630, height: 880, loading, draggable: "false" });
  const { route, ...request } = requestFor(card, options);
  const showPublic = () => (image.src = apiUrl(route, request));
  const showPrivate = async () => {
    image.src = URL.createObjectURL(await (await fetchApi("GET", route, request)).blob());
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
