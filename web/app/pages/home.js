import { h } from "../core/dom.js";

export default function home() {
  return h(
    "div.page",
    h("h1", "Quarterdeck"),
    h("p", h("a.button.primary", { href: "/play?quick=naval" }, "Play a bot now")),
  );
}
