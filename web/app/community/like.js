import { api } from "../core/api.js";
import { fill } from "../core/dom.js";
import { reload } from "../core/router.js";
import { username } from "../core/session.js";
import { plural } from "../core/text.js";
import { button } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { withAccount } from "../ui/sign-in.js";

/**
 * @param {Deck} deck
 * @param {AbortSignal} signal
 */
export async function likeButton({ id, likes, visibility }, signal) {
  if (visibility === "private") return null;
  const request = { path: { id } };
  let isLiked = username() !== null && (await api.get("/decks/{id}/like", { ...request, signal })).liked;
  const byOthers = Math.max(likes - Number(isLiked), 0);
  const toggle = async () => {
    const done = await withAccount({ reason: "Your likes are kept with your account." }, async () => {
      await (isLiked ? api.delete("/decks/{id}/like", request) : api.put("/decks/{id}/like", request));
      return true;
    });
    if (!done) return;
    isLiked = !isLiked;
    show();
    // Signing in has built the page again, from before the like.
    if (signal.aborted && location.pathname === `/decks/${id}`) await reload();
  };
  const control = button(null, toggle, { class: "like" });
  const show = () => {
    const count = byOthers + Number(isLiked);
    control.ariaPressed = String(isLiked);
    control.ariaLabel = `Like (${plural(count, "like")})`;
    fill(control, icon("heart"), count ? count.toLocaleString("en") : "Like");
  };
  show();
  return control;
}
