// For each parameter, how the times are spread at each of its values.
import { axis, chart, colour, timeAxis, tooltip } from "./chart.js";
import { fill, h } from "./dom.js";
import { card, notice, table } from "./parts.js";
import { ascending, grouped, quantile, varying } from "./results.js";
import { within } from "./route.js";
import { askAbout } from "./source.js";
import { count, factor, time } from "./words.js";

const MOST_BOXES = 32;
const FIGURES = ["Fastest", "Lower quartile", "Median", "Upper quartile", "Slowest"];

/** @type {(variants: Variants, parameter: Variants["parameters"][number]) => (Group & {box: number[], passed: number, failed: number})[]} */
function boxes(variants, parameter) {
  const { groups, groupOf } = grouped(parameter, MOST_BOXES);
  /** @type {(number | null)[][]} */
  const members = groups.map(() => []);
  variants.time_us.forEach((us, row) => {
    members[groupOf(row)].push(us);
  });
  return groups.map((group, place) => {
    const times = ascending(members[place]);
    const box = times.length === 0 ? [] : [0, 0.25, 0.5, 0.75, 1].map((share) => quantile(times, share));
    return { ...group, box, passed: times.length, failed: members[place].length - times.length };
  });
}

/** @param {ReturnType<typeof boxes>} levels */
function span(levels) {
  const medians = levels.flatMap(({ box }) => box.slice(2, 3));
  return Math.max(...medians) / Math.min(...medians);
}

/** @param {string} name of the parameter */
function panel(name) {
  const plot = chart(`Times at each value of ${name}`);
  const about = h("span");
  return {
    node: card(name, about, plot.node),
    /** @type {(levels: ReturnType<typeof boxes>, times: Float64Array, winning: number) => void} */
    draw(levels, times, winning) {
      about.textContent = `The medians span ${factor(span(levels))}.`;
      const linkOf = (/** @type {number} */ place) =>
        levels[place].filter && within("variants", { filter: levels[place].filter });
      /** @type {(place: number) => [string, string][]} */
      const figures = (place) => [
        ...FIGURES.map(
          (title, at) =>
            /** @type {[string, string]} */ ([title, levels[place].passed > 0 ? time(levels[place].box[at]) : "–"]),
        ),
        ["Passed", count(levels[place].passed)],
        ["Failed", count(levels[place].failed)],
      ];
      plot.draw({
        linkOf,
        height: 220,
        option: () => ({
          grid: { left: 4, right: 4, top: 10, bottom: 4 },
          xAxis: axis({
            type: "category",
            data: levels.map(({ label, passed }) => (passed > 0 ? label : `${label} ✕`)),
            axisLine: { onZero: false, lineStyle: { color: colour("line") } },
          }),
          yAxis: timeAxis(times[0], times[times.length - 1]),
          tooltip: tooltip((place) => [`${name} = ${levels[place].label}`, figures(place)]),
          series: {
            type: "boxplot",
            boxWidth: [3, 44],
            data: levels.map(({ box }, place) => ({
              value: box.map(Math.log10),
              itemStyle: {
                color: colour(place === winning ? "accent-soft" : "sunken"),
                borderColor: colour(place === winning ? "accent" : "muted"),
                borderWidth: place === winning ? 2 : 1,
              },
            })),
          },
        }),
        table: () =>
          table(
            [
              { title: name, cell: (place) => h("a", { href: linkOf(place) }, levels[place].label) },
              ...figures(0).map(([title], at) => ({
                title,
                style: "number",
                cell: (/** @type {number} */ place) => figures(place)[at][1],
              })),
            ],
            [...levels.keys()],
          ),
      });
    },
  };
}

/**
 * @param {string} name
 * @returns {Tab}
 */
export function effectsTab(name) {
  const node = h("div.stack");
  const grid = h("div.columns.even");
  /** @type {Map<string, ReturnType<typeof panel>>} */
  const panels = new Map();
  return {
    node,
    async show(target) {
      const variants = await askAbout("variants", name, target);
      const times = ascending(variants.time_us);
      if (times.length === 0 || varying(variants).length === 0) {
        fill(
          node,
          notice("No effects to show", "They need a variant that has passed, and a parameter with two values."),
        );
        return;
      }
      if (!node.contains(grid)) {
        const key =
          "Each box spans the middle half of the variants with that value, and its whiskers all of them. The winner's value is in colour; ✕ marks one that never passed.";
        fill(node, h("p.muted", {}, key), grid);
      }
      const effects = varying(variants).map((parameter) => ({ parameter, levels: boxes(variants, parameter) }));
      // The strongest first. Later results leave the order alone, so that charts do not jump about.
      for (const { parameter, levels } of effects.sort((a, b) => span(b.levels) - span(a.levels))) {
        const drawn = panels.get(parameter.name) ?? panel(parameter.name);
        if (!panels.has(parameter.name)) grid.append(drawn.node);
        panels.set(parameter.name, drawn);
        const { values, codes } = parameter.column;
        const likeWinner = codes.indexOf(values.indexOf(target.verdict?.best.config[parameter.name] ?? ""));
        drawn.draw(levels, times, grouped(parameter, MOST_BOXES).groupOf(likeWinner));
      }
    },
  };
}
