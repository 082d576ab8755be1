// The histogram of a target's times.
import { axis, chart, colour, timeAxis, tooltip } from "./chart.js";
import { h } from "./dom.js";
import { card, table } from "./parts.js";
import { ascending, quantile } from "./results.js";
import { within } from "./route.js";
import { count, factor, interval, percent, time } from "./words.js";

/**
 * Bins of equal ratio. Their edges are rounded, so that a filter on a bin finds the same variants.
 * @param {Float64Array} times
 */
function binned(times) {
  const number = Math.min(60, Math.max(20, Math.round(3 * Math.sqrt(times.length))));
  const low = times[0] * 0.9999;
  const span = Math.max((times[times.length - 1] * 1.0001) / low, 1.02);
  const edge = (/** @type {number} */ place) => Number((low * span ** (place / number)).toPrecision(6));
  const bins = Array.from({ length: number }, (_, place) => ({ from: edge(place), to: edge(place + 1), variants: 0 }));
  let place = 0;
  for (const us of times) {
    while (us >= bins[place].to) place++;
    bins[place].variants++;
  }
  return bins;
}

/** @type {(label: string, us: number, tone: string, align: string) => object} */
const marker = (label, us, tone, align) => ({
  xAxis: Math.log10(us),
  lineStyle: { color: colour(tone), type: "dashed" },
  label: { formatter: () => label, color: colour(tone), align },
});

export function distribution() {
  const histogram = chart("Histogram of the times of the variants that passed");
  const about = h("span");
  return {
    node: card("Time distribution", about, histogram.node),
    /** @type {(variants: Variants, verdict: Verdict | null) => void} */
    draw(variants, verdict) {
      const times = ascending(variants.time_us);
      histogram.node.hidden = times.length === 0;
      if (times.length === 0) {
        about.textContent = "Only a variant that passes has a time.";
        return;
      }
      const best = verdict?.best.time_us ?? times[0];
      const baseline = verdict?.baseline?.time_us;
      const near = times.filter((us) => us <= 1.05 * best).length;
      about.textContent = `${count(near)} of ${count(times.length)} ${near === 1 ? "is" : "are"} within 5% of the best. The median takes ${factor(quantile(times, 0.5) / best)} as long.`;
      const bins = binned(times);
      const [low, high] = [Math.min(bins[0].from, best), Math.max(bins[bins.length - 1].to, baseline ?? 0)];
      const apart = baseline !== undefined && Math.log(baseline / best) > 0.1 * Math.log(high / low);
      const linkOf = (/** @type {number} */ bin) =>
        within("variants", { filter: `time>=${bins[bin].from} time<${bins[bin].to}` });
      histogram.draw({
        linkOf,
        option: () => ({
          grid: { left: 4, right: 16, top: 28, bottom: 4 },
          xAxis: timeAxis(low, high),
          yAxis: axis({ type: "value", minInterval: 1, splitNumber: 4, axisLine: { show: false, onZero: false } }),
          tooltip: tooltip((bin) => [
            interval([bins[bin].from, bins[bin].to]),
            [["Variants", `${count(bins[bin].variants)} (${percent(bins[bin].variants / times.length)})`]],
          ]),
          series: {
            type: "bar",
            barCategoryGap: "14%",
            barMinHeight: 2,
            itemStyle: { color: colour("bar"), borderRadius: [2, 2, 0, 0] },
            data: bins.map((bin) => [Math.log10(bin.from * bin.to) / 2, bin.variants || null]),
            markLine: {
              silent: true,
              symbol: "none",
              precision: 8,
              data: [
                marker("best", best, "accent", apart || !baseline ? "center" : "right"),
                ...(baseline
                  ? [marker(apart ? "baseline" : "  baseline", baseline, "warn", apart ? "center" : "left")]
                  : []),
              ],
            },
          },
        }),
        table: () =>
          table(
            [
              { title: "From", cell: (bin) => h("a", { href: linkOf(bin) }, time(bins[bin].from)) },
              { title: "To", cell: (bin) => time(bins[bin].to) },
              { title: "Variants", style: "number", cell: (bin) => count(bins[bin].variants) },
            ],
            [...bins.keys()].filter((bin) => bins[bin].variants > 0),
          ),
      });
    },
  };
}
