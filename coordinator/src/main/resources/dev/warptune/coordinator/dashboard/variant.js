// One variant, opened from the table: its config, and its resources or its error.
import { fill, h } from "./dom.js";
import { badge, card, pairs } from "./parts.js";
import { at, configOf } from "./results.js";
import { factor, figure, resourcePairs, time, typed } from "./words.js";

/** @type {(variants: Variants, row: number, verdict: Verdict | null) => string[]} */
export function roles(variants, row, verdict) {
  const config = configOf(variants, row);
  const is = (/** @type {Choice | null | undefined} */ choice) =>
    choice && Object.entries(config).every(([name, value]) => choice.config[name] === value);
  return [
    is(verdict?.best) && (verdict?.finalists ? "winner" : "leader"),
    verdict?.ties.some(is) && "tie",
    is(verdict?.baseline) && "baseline",
    at(variants.taken, row)?.throttled && "throttled",
  ].filter((role) => typeof role === "string");
}

/** @type {(variants: Variants, row: number, verdict: Verdict | null) => Child} */
function facts(variants, row, verdict) {
  const us = variants.time_us[row];
  const [taken, resources] = [at(variants.taken, row), at(variants.resources, row)];
  const [message, energy] = [at(variants.message, row), at(variants.energy_uj, row)];
  return [
    h("pre", {}, typed(configOf(variants, row))),
    pairs([
      ["Time", us !== null && time(us)],
      ["Against the best", us !== null && verdict !== null && factor(us / verdict.best.time_us)],
      ["Energy", energy !== undefined && `${figure(energy)} µJ`],
      ...(resources ? resourcePairs(resources) : []),
      ["Measured in", us !== null && (taken?.finalist ? "the final round" : "screening")],
      ["Card", taken?.card],
    ]),
    message !== undefined && h("pre.bad", { tabindex: 0 }, message || "No message was recorded."),
  ];
}

/** @param {() => void} close */
export function variantDialog(close) {
  /** @param {MouseEvent} event the dialog itself is hit only through its backdrop */
  const click = (event) => event.target === node && node.close();
  const node = /** @type {HTMLDialogElement} */ (h("dialog", { "aria-label": "Variant", close, click }));
  return {
    node,
    /** @type {(variants: Variants, row: number, verdict: Verdict | null) => void} */
    open(variants, row, verdict) {
      const badges = [at(variants.status, row) ?? "", ...roles(variants, row, verdict)].map((word) => badge(word));
      const dismiss = h("button", { type: "button", click: () => node.close() }, "Close");
      const title = h("div.row.apart", {}, h("div.row", {}, h("h2", {}, "Variant"), badges), dismiss);
      fill(node, card(null, null, title, facts(variants, row, verdict)));
      if (node.isConnected) node.showModal();
    },
  };
}
