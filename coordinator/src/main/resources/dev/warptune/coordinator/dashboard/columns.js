// The columns of the table of variants, by which it is sorted and filtered.
import { at, isNumber } from "./results.js";
import { count, figure, percent, time } from "./words.js";

/**
 * @typedef {object} Column
 * @property {string} key names it in a filter and in a link
 * @property {string} title
 * @property {boolean} numeric
 * @property {(row: number) => string | number | null | undefined} value
 * @property {(row: number) => string} text
 */

/** @type {(key: string, title: string, value: (row: number) => number | null | undefined, words: (value: number) => string) => Column} */
const measure = (key, title, value, words) => ({
  key,
  title,
  numeric: true,
  value,
  text(row) {
    const known = value(row);
    return known == null ? "" : words(known);
  },
});

/**
 * @param {Variants} variants
 * @returns {{time: Column, parameters: Column[], measures: Column[]}}
 */
export function columnsOf(variants) {
  const used = (/** @type {number} */ row) => at(variants.resources, row);
  const bytes = (/** @type {number} */ value) => `${count(value)} B`;
  const anyHas = (/** @type {keyof Resources} */ key) => variants.resources.values.some((each) => each[key] > 0);
  const measures = [
    variants.energy_uj.values.length > 0 &&
      measure(
        "energy",
        "Energy",
        (row) => at(variants.energy_uj, row),
        (uj) => `${figure(uj)} µJ`,
      ),
    anyHas("registers") && measure("registers", "Registers", (row) => used(row)?.registers, count),
    anyHas("spill_store_bytes") && measure("spills", "Spills", (row) => used(row)?.spill_store_bytes, bytes),
    anyHas("shared_bytes") && measure("shared", "Shared", (row) => used(row)?.shared_bytes, bytes),
    anyHas("occupancy") && measure("occupancy", "Occupancy", (row) => used(row)?.occupancy, percent),
  ].filter((column) => column !== false);
  const taken = new Set(["time", "status", ...measures.map(({ key }) => key)]);
  return {
    time: measure("time", "Time", (row) => variants.time_us[row], time),
    measures,
    parameters: variants.parameters.map(({ name, column }) => ({
      key: taken.has(name) ? `config.${name}` : name,
      title: name,
      numeric: column.values.every(isNumber),
      value: (row) => at(column, row),
      text: (row) => at(column, row) ?? "",
    })),
  };
}

/**
 * Rows that lack the value come last, whichever way the rest go.
 * @type {(rows: number[], column: Column, descending: boolean) => number[]}
 */
export function sorted(rows, column, descending) {
  const words = column.numeric
    ? []
    : [...new Set(rows.map(column.text))].sort(new Intl.Collator("en", { numeric: true }).compare);
  const ranks = new Map(words.map((word, rank) => [word, rank]));
  const keys = Float64Array.from(rows, (row) => {
    const key = column.numeric ? column.value(row) : ranks.get(column.text(row));
    return key == null ? Number.MAX_VALUE : (descending ? -1 : 1) * Number(key);
  });
  return [...rows.keys()].sort((a, b) => keys[a] - keys[b]).map((place) => rows[place]);
}
