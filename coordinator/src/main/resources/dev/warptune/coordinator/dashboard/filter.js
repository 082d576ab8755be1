// What is typed above the table: BLOCK>=128 PLACEMENT=shared time<40 "out of range". Every term must hold.
import { at, isNumber } from "./results.js";

/** @typedef {import("./columns.js").Column} Column */

const TERM = /("(?:\\.|[^"\\])*"|[^\s,"<>=!]+)(?:\s*(<=|>=|!=|==|=|<|>)\s*("(?:\\.|[^"\\])*"|[^\s,"]*))?/g;

/** @type {Record<string, (order: number) => boolean>} */
const HOLDS = {
  "=": (order) => order === 0,
  "==": (order) => order === 0,
  "!=": (order) => order !== 0,
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
};

/** @type {Record<string, number>} */
const UNITS = { us: 1, µs: 1, ms: 1e3, s: 1e6, "%": 0.01 };

/** @type {(word: string) => string} */
const unquoted = (word) => (word.startsWith('"') ? word.slice(1, -1).replace(/\\(.)/g, "$1") : word);

/** @type {(column: Column, operator: string, wanted: string) => (row: number) => boolean} */
function comparison(column, operator, wanted) {
  const holds = HOLDS[operator];
  if (!column.numeric) {
    if (/[<>]/.test(operator)) throw new Error(`${column.key} has words for values, so it takes = or !=.`);
    return (row) => holds(column.value(row) === wanted ? 0 : 1);
  }
  const [, digits, unit] = /^(.*?)(us|µs|ms|s|%)?$/s.exec(wanted) ?? [];
  if (!isNumber(digits)) throw new Error(`${column.key} is a number, and ${wanted} is not.`);
  const limit = Number(digits) * (UNITS[unit] ?? 1);
  // Beyond 2^53, different integers are the same Number.
  const exact = /^-?\d{16,}$/.test(wanted) ? BigInt(wanted) : null;
  return (row) => {
    const value = column.value(row);
    if (value == null) return false;
    return holds(exact !== null && /^-?\d+$/.test(`${value}`) ? Number(BigInt(value) - exact) : Number(value) - limit);
  };
}

/** @type {(variants: Variants, word: string) => (row: number) => boolean} */
function search(variants, word) {
  const texts = [...variants.parameters.map(({ column }) => column), variants.status, variants.message];
  const found = texts.map(({ values, codes }) => ({
    codes,
    values: values.map((text) => text.toLowerCase().includes(word)),
  }));
  return (row) => found.some((column) => at(column, row));
}

/**
 * @param {string} text
 * @param {Variants} variants
 * @param {Column[]} columns
 * @returns {(row: number) => boolean}
 * @throws {Error} with words for the user
 */
export function filter(text, variants, columns) {
  const tests = [...text.matchAll(TERM)].map(([, first, operator, second]) => {
    const name = unquoted(first);
    if (!operator) return search(variants, name.toLowerCase());
    const column =
      columns.find(({ key }) => key === name) ?? columns.find(({ key }) => key.toLowerCase() === name.toLowerCase());
    if (!column) throw new Error(`There is no column ${name}. There are: ${columns.map(({ key }) => key).join(", ")}.`);
    // A term that is still being typed hides nothing.
    return second === "" ? () => true : comparison(column, operator, unquoted(second));
  });
  return (row) => tests.every((test) => test(row));
}
