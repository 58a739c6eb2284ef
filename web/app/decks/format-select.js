import { listFormats, listSystems } from "../core/catalogue.js";
import { h } from "../core/dom.js";

/**
 * Every format, grouped by system, with a game's built-in tiers first and in their order.
 * @param {string} value
 * @param {string} [any] The label of an option for no format.
 */
export async function formatSelect(value, any) {
  const [systems, formats] = await Promise.all([listSystems(), listFormats()]);
  const groups = systems.map(({ id, name, play }) => {
    const tier = (/** @type {Format} */ format) =>
      (play?.formats.indexOf(format.id) ?? -1) + 1 || Number.MAX_SAFE_INTEGER;
    const own = formats.filter((format) => format.system === id).sort((a, b) => tier(a) - tier(b));
    return (
      own.length > 0 &&
      h(
        "optgroup",
        { label: name },
        own.map((format) => h("option", { value: format.id }, format.name)),
      )
    );
  });
  const isListed = formats.some(
    (format) => format.id === value && systems.some(({ id }) => id === format.system),
  );
  return h(
    "select",
    { "aria-label": "Format", value },
    any && h("option", { value: "" }, any),
    value && !isListed && h("option", value),
    groups,
  );
}
