// 32-bit hashes of calls and state, by which two render passes or two payloads are told to be the same.
import { Uint8Array } from "./arrays.js";

const scratchNumber = new Float64Array(1);
const scratchWords = new Int32Array(scratchNumber.buffer);
/** @type {WeakMap<object, number>} */
const identities = new WeakMap();
let lastIdentity = 0;

/** @param {number} hash @param {number} word */
export function mixWord(hash, word) {
  const product = Math.imul(hash ^ word, 0x9e3779b1) + 0x7f4a7c15;
  return product ^ (product >>> 15);
}

/** @param {object} object */
export function identityOf(object) {
  if (!identities.has(object)) identities.set(object, ++lastIdentity);
  return /** @type {number} */ (identities.get(object));
}

/**
 * Arrays and plain objects are hashed by content, and the API's objects by identity.
 * @param {number} hash @param {any} value @returns {number}
 */
export function mix(hash, value) {
  if (typeof value === "string") {
    for (let index = 0; index < value.length; index++) hash = mixWord(hash, value.charCodeAt(index));
    return mixWord(hash, value.length);
  }
  if (typeof value !== "object" || value === null) {
    scratchNumber[0] = Number(value);
    return mixWord(mixWord(hash, scratchWords[0]), scratchWords[1]);
  }
  if (value instanceof ArrayBuffer || value instanceof DataView) return mix(hash, bytesOf(value));
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    for (const item of /** @type {any[]} */ (value)) hash = mix(hash, item);
    return mixWord(hash, 1);
  }
  return value.constructor === Object ? mix(hash, Object.entries(value)) : mixWord(hash, identityOf(value));
}

/** @param {any} source An ArrayBuffer, or a view of one. */
export function bytesOf(source) {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  return new Uint8Array(source, 0, source.byteLength);
}

/** Named settings, with a hash of them all that does not depend on the order in which they were made. */
export class Settings {
  /** @type {Map<unknown, number>} */
  #hashes = new Map();
  hash = 0;
  /** The settings whose value is a number. @type {Record<string | number, number>} */
  numbers = {};

  /** @param {string | number} name @param {any} value */
  set(name, value) {
    const [before, after] = [this.#hashes.get(name) ?? 0, mix(mix(0, name), value)];
    this.#hashes.set(name, after);
    this.hash ^= before ^ after;
    if (typeof value === "number") this.numbers[name] = value;
  }
}
