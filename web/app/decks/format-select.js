import { listFormats, listSystems } from "../core/catalogue.js";
import { h } from "../core/dom.js";

export const FIRST_FORMAT = "ensign";
/** No id starts with it. */
export const WHOLE_SYSTEM = "*";

/**
 * Every format, grouped by system, with a game's built-in tiers first and in their order.
 * @param {string} value
 * @param {string} [any] The label of an option for no format. With it, each system has an option for all of its
 *   formats too, whose value is its id after `WHOLE_SYSTEM`.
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
        any && h("option", { value: WHOLE_SYSTEM + id }, `All of ${name}`),
        own.map((format) => h("option", { value: format.id }, format.name)),
      )
    );
  });
  const isListed = systems.some(
    ({ id }) =>
      value === WHOLE_SYSTEM + id || formats.some((format) => format.id === value && format.system === id),
  );
  return h(
    "select",
    { "aria-label": "Format", value },
    any && h("option", { value: "" }, any),
    value && !isListed && h("option", value),
    groups,
  );
}
