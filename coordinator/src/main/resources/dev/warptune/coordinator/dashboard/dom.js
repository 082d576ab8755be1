// The only way that this page makes elements. A string is always text, never markup.

/**
 * @param {string} tag with its classes, as in "p.muted.small"
 * @param {Record<string, unknown>} attributes a function is a listener; false and null are left out
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length > 0) element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(key, (event) => value(event));
    else if (value !== false && value != null) element.setAttribute(key, String(value));
  }
  element.append(...nodes(children));
  return element;
}

/**
 * Replaces an element's children. The focus stays on the same link or control, and tables stay scrolled.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) ? identity(document.activeElement) : null;
  const scrolled = [...parent.querySelectorAll(".scroll")].map((region) => region.scrollLeft);
  parent.replaceChildren(...nodes(children));
  parent.querySelectorAll(".scroll").forEach((region, place) => {
    if (scrolled[place]) region.scrollLeft = scrolled[place];
  });
  const again = focused && [...parent.querySelectorAll("a, [id]")].find((one) => identity(one) === focused);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/**
 * Fills an element only when what it shows has changed, so that polling leaves a selection of text alone.
 * @param {HTMLElement} parent
 * @returns {(...children: Child[]) => void}
 */
export function updater(parent) {
  let shown = h("div");
  return (...children) => {
    const next = h("div", {}, children);
    if (!next.isEqualNode(shown)) {
      shown = h(
        "div",
        {},
        [...next.childNodes].map((child) => child.cloneNode(true)),
      );
      fill(parent, [...next.childNodes]);
    }
  };
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Element | null} element */
const identity = (element) => element?.id || element?.getAttribute("href");

/** @type {(children: Child[]) => (Node | string)[]} */
const nodes = (children) =>
  children.flatMap((child) => {
    if (Array.isArray(child)) return nodes(child);
    return child == null || child === false ? [] : [typeof child === "number" ? String(child) : child];
  });
