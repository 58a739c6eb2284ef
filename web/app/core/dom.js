// Builds elements. Strings only ever become text nodes or attribute values, so no data can turn into markup.

/** These are set as properties, since their attributes give only a default. */
const PROPERTIES = new Set(["value", "checked"]);

/**
 * `h("button.primary", { onclick }, "Save")`. Props are attributes, but for `on…` listeners, `class`, which adds to
 * the selector's, and `style`, an object. `false`, `null` and `undefined` are left out, as props and as children;
 * `aria-…` props spell out their booleans.
 * @template {string} Selector
 * @param {Selector} selector
 * @param {Props | Child} [props]
 * @param {Child[]} children
 */
export function h(selector, props, ...children) {
  const element = build(selector, "http://www.w3.org/1999/xhtml", props, children);
  return /** @type {ElementOf<Selector, HTMLElementTagNameMap>} */ (element);
}

/**
 * As `h`, for SVG.
 * @template {string} Selector
 * @param {Selector} selector
 * @param {Props | Child} [props]
 * @param {Child[]} children
 */
export function svg(selector, props, ...children) {
  const element = build(selector, "http://www.w3.org/2000/svg", props, children);
  return /** @type {ElementOf<Selector, SVGElementTagNameMap>} */ (element);
}

/**
 * @param {string} selector
 * @param {string} namespace
 * @param {Props | Child} props
 * @param {Child[]} children
 */
function build(selector, namespace, props, children) {
  const [tag = "", ...classes] = selector.split(".");
  const element = /** @type {HTMLElement | SVGElement} */ (document.createElementNS(namespace, tag));
  const hasProps = isProps(props);
  if (classes.length) element.classList.add(...classes);
  // Children come first, since a select takes its value from among its options.
  element.append(...nodes(hasProps ? children : [props, children]));
  if (hasProps) for (const [name, value] of Object.entries(props)) setProp(element, name, value);
  return element;
}

/**
 * @param {Props | Child} value
 * @returns {value is Props}
 */
function isProps(value) {
  return value != null && Object.getPrototypeOf(value) === Object.prototype;
}

/**
 * @param {HTMLElement | SVGElement} element
 * @param {string} name
 * @param {unknown} value
 */
function setProp(element, name, value) {
  if (value == null) return;
  if (name.startsWith("aria-")) element.setAttribute(name, String(value));
  else if (value === false) return;
  else if (name.startsWith("on"))
    element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
  else if (name === "class") element.classList.add(...String(value).split(" ").filter(Boolean));
  else if (name === "style")
    for (const [key, text] of Object.entries(value)) element.style.setProperty(key, text);
  else if (PROPERTIES.has(name)) Reflect.set(element, name, value);
  else element.setAttribute(name, value === true ? "" : String(value));
}

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child == null || child === false) return [];
  return [typeof child === "number" ? String(child) : child];
}

/**
 * Replaces an element's children. If the focus was on a child with a `data-key`, it moves to the new child with that
 * key, so that a keyboard user does not lose it.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const focused = document.activeElement;
  const key = parent.contains(focused) && focused?.getAttribute("data-key");
  parent.replaceChildren(...nodes(children));
  const successor = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (successor instanceof HTMLElement || successor instanceof SVGElement)
    successor.focus({ preventScroll: true });
}

/**
 * One of index.html's own elements.
 * @param {string} id
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

let lastId = 0;

/** An id for tying one element to another. */
export function uniqueId() {
  return `element-${++lastId}`;
}

/**
 * A page's own style sheets are in force only while it is shown, so that two pages' class names cannot clash.
 * @type {Map<string, { link: HTMLLinkElement, loaded: Promise<unknown> }>}
 */
const sheets = new Map();
/** @type {Set<string>} */
const wanted = new Set();
let isPageShown = false;

/**
 * Gives the current page a style sheet, and waits for it.
 * @param {string} name Its path within the app, without `.css`.
 */
export function loadStyles(name) {
  const sheet = sheets.get(name) ?? addSheet(name);
  sheets.set(name, sheet);
  wanted.add(name);
  if (isPageShown) applyStyles();
  return sheet.loaded;
}

/** @param {string} name */
function addSheet(name) {
  const link = h("link", { rel: "stylesheet", href: `/app/${name}.css`, media: "not all" });
  const loaded = new Promise((resolve, reject) => {
    link.onload = resolve;
    link.onerror = () => {
      sheets.delete(name);
      link.remove();
      reject(new Error("Part of the app could not be loaded."));
    };
  });
  document.head.append(link);
  return { link, loaded };
}

/** Starts collecting a new page's sheets. The last page's stay active until `applyStyles`. */
export function beginStyles() {
  wanted.clear();
  isPageShown = false;
}

export function applyStyles() {
  isPageShown = true;
  for (const [name, { link }] of sheets) link.media = wanted.has(name) ? "all" : "not all";
}
