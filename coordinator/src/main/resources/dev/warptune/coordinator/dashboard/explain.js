// Why the winner wins: what `warptune explain` says.
import { fill, h } from "./dom.js";
import { badge, card, table } from "./parts.js";
import { within } from "./route.js";
import { askAbout } from "./source.js";
import { factor, figure, interval, percent, resourcePairs, spaced, time } from "./words.js";

const MOST_INTERACTIONS = 8;

/** @param {Influence} influence */
function finding({ finding: found, factor: typical, follows, changes_registers }) {
  /** @type {Record<string, Child>} */
  const words = {
    matters: [badge("matters"), typical < 1.02 && " only in some combinations"],
    unclear: "too few results to tell",
    follows: `cannot be told from ${follows}`,
    no_effect: "no effect beyond the noise",
    same_program: "does nothing: same machine code and launch",
    one_value: "only one value passed",
  };
  return [words[found] ?? spaced(found), changes_registers && h("span.muted", {}, " · changes registers")];
}

/** @type {(words: (influence: Influence) => Child) => (influence: Influence) => Child} */
const ifItMatters = (words) => (influence) => influence.finding === "matters" && words(influence);

/** @param {Influence[]} parameters */
const influences = (parameters) =>
  card(
    "Which parameters matter",
    "Share is of the variation in time that this parameter alone explains. The factors set its worst value against its best: typically, and with the rest as in the winner.",
    table(
      [
        { title: "Parameter", style: "strong", cell: ({ parameter }) => parameter },
        { title: "Share", style: "number", cell: ifItMatters(({ share }) => percent(share)) },
        { title: "", cell: ifItMatters(({ share }) => h("progress", { value: share, max: 1, "aria-hidden": true })) },
        { title: "Typically", style: "number", cell: ifItMatters((each) => factor(each.factor)) },
        {
          title: "At the winner",
          style: "number",
          cell: ifItMatters((each) => each.factor_at_winner !== null && factor(each.factor_at_winner)),
        },
        { title: "Finding", style: "whole", cell: finding },
      ],
      parameters,
    ),
  );

/** @param {Interaction} pair */
function interaction({ first, second, share, strongest, weakest }) {
  const at = (/** @type {Case} */ one) => `${factor(one.factor)} at ${first}=${one.when} (best:\u00a0${one.best})`;
  return h(
    "div",
    {},
    h("a.strong", { href: within("heat-map", { x: second, y: first }) }, `${first} and ${second}`),
    h("span.muted", {}, ` · share ${percent(share)}`),
    h("p", {}, `${second} spans ${at(strongest)}, and ${at(weakest)}.`),
  );
}

/** @type {(side: Side) => Map<string, string | null | undefined>} */
function facts(side) {
  const extent = (/** @type {Extent} */ { x, y, z }) => (y * z === 1 ? `${x}` : `${x} × ${y} × ${z}`);
  return new Map([
    ["Time", side.time_us ? time(side.time_us) : null],
    ["95% interval", side.interval_us && interval(side.interval_us)],
    ...(side.steps ?? []).map(
      (step) => /** @type {const} */ ([`Step ${step.step + 1}, ${step.function}`, percent(step.share)]),
    ),
    ["Bandwidth", side.bandwidth_gb_s ? `${figure(side.bandwidth_gb_s)} GB/s` : null],
    ["Of a copy's bandwidth", side.of_peak ? percent(side.of_peak) : null],
    ["Grid", side.launch && extent(side.launch.grid)],
    ["Block", side.launch && extent(side.launch.block)],
    ...(side.resources ? resourcePairs(side.resources) : []),
    ["Occupancy limited by", side.occupancy_limits && (side.occupancy_limits.map(spaced).join(", ") || "nothing")],
  ]);
}

/** @param {Explanation} explanation */
function sideBySide({ compared, identical_code }) {
  const known = compared.map(facts);
  const rows = [
    ...Object.keys(compared[0].config).map((name) => ({ name, cells: compared.map((side) => side.config[name]) })),
    ...[...new Set(known.flatMap((side) => [...side.keys()]))].map((name) => ({
      name,
      cells: known.map((side) => side.get(name)),
    })),
  ].filter(({ cells }) => cells.some(Boolean));
  return card(
    compared.length > 1 ? "Winner and baseline" : "The winner",
    compared.length > 1 &&
      (identical_code ? "They have identical machine code." : "What they have in common is dimmed."),
    table(
      [
        { title: "", style: "muted", cell: ({ name }) => name },
        ...compared.map((side, place) => ({
          title: badge(side.role),
          style: "number",
          cell: (/** @type {typeof rows[number]} */ { cells }) =>
            h(new Set(cells).size > 1 ? "span" : "span.muted", {}, cells[place]),
        })),
      ],
      rows,
    ),
  );
}

/**
 * @param {string} name
 * @returns {Tab}
 */
export function explainTab(name) {
  const node = h("div.stack");
  return {
    node,
    async show(target) {
      const explanation = await askAbout("explain", name, target);
      const pairs = explanation.interactions.slice(0, MOST_INTERACTIONS);
      const about =
        pairs.length > 0
          ? "Where the effect of one parameter depends on another."
          : "None stands out: each parameter can be chosen by itself, as far as these results tell.";
      fill(
        node,
        influences(explanation.parameters),
        h(
          "div.columns",
          {},
          explanation.compared.length > 0 && sideBySide(explanation),
          card("Interactions", about, pairs.map(interaction)),
        ),
      );
    },
  };
}
