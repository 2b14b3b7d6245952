const CAPACITY = 32;

/**
 * A version, and the parts that the latest versions changed. Reading consumes nothing, so any number of
 * renderers can follow one resource.
 * @template Part
 */
export class History {
  #version = 1;
  /** @type {Part[]} One for each of the latest versions, back to the last whole change at most. */
  #parts = [];

  get version() {
    return this.#version;
  }

  recordWhole() {
    this.#version += 1;
    this.#parts = [];
  }

  /** @param {Part} part */
  recordPart(part) {
    this.#version += 1;
    this.#parts.push(part);
    if (this.#parts.length > CAPACITY) this.#parts.shift();
  }

  /**
   * @param {number} since
   * @returns {Part[] | null} every part changed after that version, or null if that is not known
   */
  partsSince(since) {
    const behind = this.#version - since;
    if (!Number.isInteger(since) || behind < 0 || behind > this.#parts.length) return null;
    return this.#parts.slice(this.#parts.length - behind);
  }
}

/**
 * Whether `start` and `length` are whole numbers that stay inside 0..limit.
 * @param {number} start
 * @param {number} length
 * @param {number} limit
 */
export function fitsInside(start, length, limit) {
  return (
    Number.isInteger(start) &&
    Number.isInteger(length) &&
    start >= 0 &&
    length >= 0 &&
    start + length <= limit
  );
}
