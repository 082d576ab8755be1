// Devices side by side, at the size that is on show: what `warptune compare` says.
import { fill, h } from "./dom.js";
import { badge, card, marks, notice, pairs, table } from "./parts.js";
import { ask } from "./source.js";
import { factor, spaced, time, typed } from "./words.js";

/** @param {Comparison} comparison */
function bests({ devices }) {
  const names = [...new Set(devices.flatMap(({ best }) => Object.keys(best.config)))];
  const differs = (/** @type {string} */ name) => new Set(devices.map(({ best }) => best.config[name])).size > 1;
  // A wide table scrolls, and what differs should be in sight.
  names.sort((one, other) => Number(differs(other)) - Number(differs(one)));
  return card(
    "Each device's best",
    "Values that they agree on are dimmed.",
    table(
      [
        {
          title: "Device",
          style: "whole",
          cell: (each) => [h("span.strong", {}, each.device), h("span.muted", {}, ` ${each.arch}`), marks(each)],
        },
        {
          title: "Time",
          style: "number",
          cell: ({ best, confirmed }) => [
            !confirmed && [badge("unconfirmed", "No final round has measured it"), " "],
            time(best.time_us),
          ],
        },
        ...names.map((name) => ({
          title: name,
          style: "number",
          cell: (/** @type {typeof devices[number]} */ { best }) =>
            h(differs(name) ? "span.strong" : "span.muted", {}, best.config[name]),
        })),
      ],
      devices,
    ),
  );
}

/** @type {(slowdown: number, screened: boolean) => string} */
const marked = (slowdown, screened) => `${screened ? "~" : ""}${factor(slowdown)}`;

/** @param {Cell[]} cells */
const legend = (cells) =>
  cells.some(({ screened }) => screened) && h("p.muted.small", {}, "~ was only screened there, with few samples.");

/** @type {(cell: Cell, tolerated: number) => Child} */
function shaded({ status, slowdown, time_us, screened }, tolerated) {
  if (status === null) return h("span.cell.missing", {}, "missing");
  if (slowdown === null) return h("span.cell.bad", {}, spaced(status));
  const tone = slowdown <= tolerated ? "good" : slowdown <= 1.5 ? "warn" : "bad";
  return h(`span.cell.${tone}`, {}, marked(slowdown, screened), time_us !== null && h("p.small", {}, time(time_us)));
}

/** @param {Comparison} comparison */
const matrix = ({ devices, cells, cover }) =>
  card(
    "What one device's best costs on another",
    `Against that device's own best. Green is within ${cover.within_percent}%.`,
    table(
      [
        { title: "Tuned for ↓, run on →", style: "strong", cell: (row) => devices[row].device },
        ...devices.map(({ device }, column) => ({
          title: device,
          cell: (/** @type {number} */ row) => shaded(cells[row][column], 1 + cover.within_percent / 100),
        })),
      ],
      [...devices.keys()],
      "matrix",
    ),
    legend(cells.flat()),
    cells.flat().some(({ status }) => status === null) &&
      h(
        "p.muted.small",
        {},
        "A missing cell was never measured. ",
        h("code", {}, "warptune compare --fill"),
        " has the fleet measure it.",
      ),
  );

/** @param {Shared} shared */
const serving = ({ config, devices }) => [
  h("pre", {}, typed(config, " ")),
  pairs(devices.map(({ device, slowdown, screened }) => [device, slowdown !== null && marked(slowdown, screened)])),
];

/** @param {Comparison} comparison */
const advice = ({ portable, cover }) =>
  h(
    "div.columns",
    {},
    card(
      "One config for all",
      portable
        ? `It takes at most ${factor(portable.worst_slowdown)} as much as a device's own best.`
        : "No config has passed on every device.",
      portable && [serving(portable), legend(portable.devices)],
    ),
    cover.configs.length > 1 &&
      card(
        `Within ${cover.within_percent}% everywhere`,
        cover.fewest
          ? "The fewest configs that keep every device this close to its best."
          : "These keep every device this close to its best. Fewer might do.",
        cover.configs.map(serving),
        legend(cover.configs.flatMap(({ devices }) => devices)),
      ),
  );

/**
 * Finding them takes every result, so the rest of the view does not wait for them, and they wait for the runs to end.
 * @type {(name: string, target: Target) => HTMLElement}
 */
function slowCards(name, target) {
  const node = h("div.stack.close");
  ask("cards", name, target.key)
    .then((cards) =>
      cards.map(
        (slow) => `${slow.card} takes ${factor(slow.slowdown)} as long as other cards of its kind, ${slow.device}.`,
      ),
    )
    .catch((failure) => [`Could not look for slow cards: ${failure.message}`])
    .then((lines) =>
      fill(
        node,
        lines.map((line) => h("p.banner", {}, line)),
      ),
    );
  return node;
}

/**
 * @param {string} name
 * @returns {Tab}
 */
export function compareTab(name) {
  const node = h("div.stack");
  return {
    node,
    async show(target, { runs }) {
      const comparison = await ask("compare", name, target.key);
      const { objective, warnings, devices } = comparison;
      const cautions = [
        ...(objective === "time" ? [] : [`Slowdowns are by ${objective}, the campaign's objective.`]),
        ...warnings,
      ];
      fill(
        node,
        runs.every(({ state }) => state !== "running") && slowCards(name, target),
        cautions.map((caution) => h("p.banner", {}, caution)),
        bests(comparison),
        devices.length > 1
          ? [matrix(comparison), advice(comparison)]
          : notice(
              "Only one device so far",
              "Tune this size on another kind of device, or import its results under the same name, and they are compared here.",
            ),
      );
    },
  };
}
