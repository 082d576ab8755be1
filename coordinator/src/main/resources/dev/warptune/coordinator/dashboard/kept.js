// What the browser remembers. Where it is set to remember nothing, this lasts until the page is closed.

/** @type {Map<string, string>} */
const unkept = new Map();

/** @param {string} key */
export function recall(key) {
  try {
    return localStorage.getItem(`warptune.${key}`) ?? "";
  } catch {
    return unkept.get(key) ?? "";
  }
}

/** @type {(key: string, value: string) => void} */
export function keep(key, value) {
  try {
    localStorage.setItem(`warptune.${key}`, value);
  } catch {
    unkept.set(key, value);
  }
}
