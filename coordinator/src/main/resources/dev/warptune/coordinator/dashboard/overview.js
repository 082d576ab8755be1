// A target at a glance: the winner, how the times are spread, the ties, the failures and the runs.
import { distribution } from "./distribution.js";
import { fill, h } from "./dom.js";
import { badge, card, marks, pairs, table, tile } from "./parts.js";
import { at } from "./results.js";
import { link, within } from "./route.js";
import { askAbout, report } from "./source.js";
import { count, counted, factor, figure, firstLine, interval, moment, percent, time, typed } from "./words.js";

const MOST_ROWS = 10;

/** @type {(target: Target, variants: Variants) => Child} */
function tiles({ verdict, imported_from }, variants) {
  const all = variants.time_us.length;
  const failed = variants.time_us.filter((us) => us === null).length;
  const measured = tile(
    "Variants",
    count(all),
    failed > 0 ? `${count(failed)} failed (${percent(failed / all)})` : all > 0 ? "none failed" : "none measured",
  );
  if (!verdict) return [tile("Best", "–", "no variant has passed"), measured];
  const { best, baseline, finalists } = verdict;
  const unclear = finalists > 0 && !verdict.faster_than_baseline ? "not clearly better than" : "over";
  return [
    finalists > 0
      ? tile("Best", time(best.time_us), `95% interval ${interval(best.interval_us)}`)
      : tile(imported_from ? "Best" : "Best so far", time(best.time_us), "not confirmed by a final round"),
    baseline &&
      tile("Speed-up", factor(baseline.time_us / best.time_us), `${unclear} the baseline's ${time(baseline.time_us)}`),
    measured,
    finalists > 0 && tile("Ties", count(verdict.ties.length), `among ${counted(finalists, "finalist")}`),
  ];
}

/** @param {Target} target */
function winner({ verdict, objective }) {
  if (!verdict) return card("Winner", "There is none until a variant passes.");
  const { config, metrics, energy_uj } = verdict.best;
  /** @type {[Child, Child][]} */
  const entries = Object.entries(config).map(([name, value]) => [name, h("code", {}, value)]);
  for (const [name, value] of Object.entries(metrics)) entries.push([name, figure(value)]);
  entries.push(["Energy", energy_uj != null && `${figure(energy_uj)} µJ`]);
  return card(
    verdict.finalists > 0 ? "Winner" : "Leader",
    objective === "time" ? "The fastest variant that passed." : `Chosen by ${objective}. The charts show time.`,
    pairs(entries),
    h(
      "div.row.apart",
      {},
      h("a", { href: within("explain") }, "Why it wins"),
      h("a", { href: within("variants", { variant: typed(config) }) }, "Details"),
    ),
  );
}

/** @param {Verdict} verdict */
const ties = ({ ties: tied, best }) =>
  card(
    "Ties",
    `The final round could not tell these from the winner.${tied.length > MOST_ROWS ? ` The first ${MOST_ROWS} are shown.` : ""}`,
    table(
      [
        {
          title: "Time",
          style: "whole",
          cell: (tie) => h("a", { href: within("variants", { variant: typed(tie.config) }) }, time(tie.time_us)),
        },
        { title: "95% interval", style: "whole muted", cell: (tie) => interval(tie.interval_us) },
        ...Object.keys(best.config).map((name) => ({
          title: name,
          cell: (/** @type {Choice} */ tie) =>
            h(tie.config[name] === best.config[name] ? "span.muted" : "span.strong", {}, tie.config[name]),
        })),
      ],
      tied.slice(0, MOST_ROWS),
      "opens",
    ),
  );

/** @param {Variants} variants */
function failures({ status, message }) {
  const kinds = status.values
    .map((name, code) => ({
      name,
      first: status.codes.indexOf(code),
      rows: status.codes.filter((each) => each === code).length,
    }))
    .filter(({ name }) => name !== "passed");
  return (
    kinds.length > 0 &&
    card(
      "Failures",
      null,
      table(
        [
          { title: "Status", cell: ({ name }) => badge(name) },
          {
            title: "Variants",
            style: "number",
            cell: ({ name, rows }) => h("a", { href: within("variants", { status: name }) }, count(rows)),
          },
          { title: "The first of them", cell: ({ first }) => h("code", {}, firstLine(at(message, first) ?? "")) },
        ],
        kinds,
        "opens",
      ),
    )
  );
}

/** @param {Run[]} all */
const runs = (all) =>
  card(
    "Runs",
    all.length > MOST_ROWS && `The newest ${MOST_ROWS} of ${count(all.length)}.`,
    table(
      [
        {
          title: "Run",
          cell: ({ id }) =>
            h(report ? "span" : "a", { href: !report && link("overview", { name: id }) }, h("code", {}, id)),
        },
        { title: "State", cell: (run) => badge(run.state) },
        {
          title: "Devices",
          cell: ({ targets }) => [
            [...new Set(targets.map(({ device }) => device))].join(", "),
            targets.length > 0 && marks(targets.find((target) => target.replayed) ?? targets[0]),
          ],
        },
        {
          title: "Variants",
          style: "number",
          cell: (run) => count(run.targets.reduce((sum, target) => sum + target.done, 0)),
        },
        { title: "Started", style: "number muted", cell: (run) => moment(run.created) },
      ],
      all.slice(-MOST_ROWS).reverse(),
    ),
  );

/**
 * @param {string} name
 * @returns {Tab}
 */
export function overviewTab(name) {
  const [above, beside, below] = [h("div.stack"), h("div.columns"), h("div.stack")];
  const times = distribution();
  return {
    node: h("div.stack", {}, above, h("div.columns.lead", {}, times.node, beside), below),
    async show(target, campaign) {
      const variants = await askAbout("variants", name, target);
      const { verdict, stop, warnings } = target;
      fill(above, stop && h("p.banner.bad", {}, stop.message), h("div.tiles", {}, tiles(target, variants)));
      times.draw(variants, verdict);
      fill(beside, winner(target));
      fill(
        below,
        warnings.length > 0 &&
          card(
            "Warnings",
            null,
            warnings.map((warning) => h("p.banner", {}, warning)),
          ),
        verdict && verdict.ties.length > 0 && ties(verdict),
        failures(variants),
        runs(campaign.runs),
      );
    },
  };
}
