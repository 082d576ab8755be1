// The table of every variant, a page at a time.
import { columnsOf, sorted } from "./columns.js";
import { fill, h } from "./dom.js";
import { filter } from "./filter.js";
import { badge, card, notice, select, table } from "./parts.js";
import { at, configOf, rowOf } from "./results.js";
import { changed, note, setting } from "./route.js";
import { askAbout } from "./source.js";
import { roles, variantDialog } from "./variant.js";
import { count, factor, spaced, typed } from "./words.js";

const PAGE_ROWS = 25;
const STATUSES = ["passed", "wrong_result", "compile_error", "launch_error", "crashed", "timed_out"];

/** @typedef {import("./columns.js").Column} Column */
/** @typedef {(changes: import("./route.js").Settings) => void} Change */

/** @type {(column: Column, order: string, change: Change) => {title: Child, style: string, sort: string | false, cell: (row: number) => Child}} */
function sortable(column, order, change) {
  const click = () => change({ sort: order === column.key ? `-${column.key}` : column.key, page: null });
  return {
    title: h("button.quiet", { type: "button", id: `sort-${column.key}`, click }, column.title),
    style: column.numeric ? "number" : "whole",
    sort: (order === column.key && "ascending") || (order === `-${column.key}` && "descending"),
    cell: column.text,
  };
}

/** @type {(page: number, found: number, change: Change) => Child} */
function pager(page, found, change) {
  /** @type {(words: string, to: number) => Child} */
  const step = (words, to) => {
    const exists = to >= 1 && (to - 1) * PAGE_ROWS < found;
    return h(
      "button",
      {
        type: "button",
        id: `page-${words}`,
        "aria-disabled": !exists,
        click: () => exists && change({ page: `${to}` }),
      },
      words,
    );
  };
  const range = `${count((page - 1) * PAGE_ROWS + 1)} to ${count(Math.min(found, page * PAGE_ROWS))} of ${count(found)}`;
  return h(
    "div.row.apart",
    {},
    h("span.muted", { role: "status" }, range),
    found > PAGE_ROWS && h("div.row", {}, step("Previous", page - 1), step("Next", page + 1)),
  );
}

/** @type {(variants: Variants, verdict: Verdict | null, change: Change, open: (row: number) => void) => Child} */
function listing(variants, verdict, change, open) {
  const { time, parameters, measures } = columnsOf(variants);
  const statusOf = (/** @type {number} */ row) => at(variants.status, row) ?? "";
  /** @type {Column} */
  const status = { key: "status", title: "Status", numeric: false, value: statusOf, text: statusOf };
  const columns = [status, time, ...parameters, ...measures];
  let matches;
  try {
    matches = filter(setting("filter"), variants, columns);
  } catch (mistake) {
    return h("p.banner", { role: "alert" }, /** @type {Error} */ (mistake).message);
  }
  const wanted = setting("status");
  const found = [...variants.time_us.keys()].filter(
    (row) => (!wanted || (wanted === "failed" ? statusOf(row) !== "passed" : statusOf(row) === wanted)) && matches(row),
  );
  if (variants.time_us.length === 0) return notice("No variants", "None has been measured here.");
  if (found.length === 0)
    return notice(
      "No variant matches",
      `Loosen the filter or the status to see some of the ${count(variants.time_us.length)}.`,
    );
  const order = setting("sort") || "time";
  const page = Math.min(Math.max(1, Number.parseInt(setting("page"), 10) || 1), Math.ceil(found.length / PAGE_ROWS));
  const by = columns.find(({ key }) => key === order.replace(/^-/, "")) ?? time;
  const rows = sorted(found, by, order.startsWith("-")).slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS);

  /** @param {number} row */
  const opener = (row) => {
    const variant = typed(configOf(variants, row));
    /** @param {MouseEvent} event */
    const click = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      open(row);
    };
    const badges = [badge(statusOf(row)), roles(variants, row, verdict).map((role) => [" ", badge(role)])];
    return h(
      "a",
      {
        href: changed({ variant }),
        id: `variant-${variant}`,
        "aria-label": `Open ${variant}: ${spaced(statusOf(row))}`,
        click,
      },
      badges,
    );
  };
  /** @param {number} row */
  const slowdown = (row) => {
    const us = variants.time_us[row];
    return us !== null && verdict !== null && factor(us / verdict.best.time_us);
  };
  return [
    table(
      [
        { ...sortable(status, order, change), cell: opener },
        sortable(time, order, change),
        { title: "Against best", style: "number muted", cell: slowdown },
        ...[...parameters, ...measures].map((column) => sortable(column, order, change)),
      ],
      rows,
      "opens",
    ),
    pager(page, found.length, change),
  ];
}

/**
 * @param {string} name
 * @returns {Tab}
 */
export function variantsTab(name) {
  const body = h("div.stack.close");
  const dialog = variantDialog(() => note({ variant: null }));
  let draw = () => {};
  /** @type {Change} */
  const change = (changes) => {
    note(changes);
    draw();
  };
  /** @param {{target: HTMLInputElement}} event */
  const input = (event) => change({ filter: event.target.value, page: null });
  const search = h("input.grow", {
    type: "search",
    id: "filter",
    "aria-label": "Filter",
    value: setting("filter"),
    spellcheck: "false",
    input,
  });
  /** @type {[string, string][]} */
  const statuses = [
    ["", "any"],
    ["failed", "any failure"],
    ...STATUSES.map((status) => /** @type {[string, string]} */ ([status, spaced(status)])),
  ];
  const controls = h(
    "div.row",
    {},
    search,
    select("Status", statuses, setting("status"), (status) => change({ status, page: null })),
  );
  let linked = setting("variant");

  return {
    node: h("div", {}, card(null, null, controls, body), dialog.node),
    async show(target) {
      const { verdict } = target;
      const variants = await askAbout("variants", name, target);
      const [first] = variants.parameters;
      search.setAttribute(
        "placeholder",
        `Filter: ${first ? `${first.name}=${first.column.values[0]}, ` : ""}time<2ms, or words from an error`,
      );
      /** @param {number} row */
      const open = (row) => {
        note({ variant: typed(configOf(variants, row)) });
        dialog.open(variants, row, verdict);
      };
      draw = () => fill(body, listing(variants, verdict, change, open));
      draw();
      if (linked) {
        const row = rowOf(variants, linked);
        // The tab is not on the page until this returns.
        if (row >= 0) setTimeout(open, 0, row);
        else body.prepend(h("p.banner", {}, `${linked} has no result on this target.`));
        linked = "";
      }
    },
  };
}
