// The one way in which a method of WebGL or WebGPU is patched.
import { emit } from "./events.js";

/** @typedef {(receiver: any, args: any[], result: any, name: string) => unknown} Observer */

/** @type {(receiver: object) => boolean} */
let isWatched = () => true;

/** @param {typeof isWatched} predicate */
export function watchOnly(predicate) {
  isWatched = predicate;
}

/**
 * Puts `around` in the place of each method whose whole name matches.
 * @param {any} owner A prototype, or an extension. @param {string} names A regular expression.
 * @param {(original: Function, receiver: any, args: any[], name: string) => unknown} around
 */
export function patch(owner, names, around) {
  const pattern = new RegExp(`^(${names})$`);
  const members = Object.getOwnPropertyDescriptors(
    Object.hasOwn(owner, "constructor") ? owner : Object.getPrototypeOf(owner),
  );
  for (const [name, { value }] of Object.entries(members)) {
    if (typeof value !== "function" || name === "constructor" || !pattern.test(name)) continue;
    const original = owner[name];
    owner[name] = {
      /** @param {any[]} args */
      [name](...args) {
        return around(original, this, args, name);
      },
    }[name];
  }
}

/**
 * `observer` runs after a call that returned, and `onThrow` after one that threw. The page sees no difference.
 * @param {any} owner @param {string} names @param {Observer} observer @param {Observer} [onThrow]
 */
export function observe(owner, names, observer, onThrow) {
  patch(owner, names, (original, receiver, args, name) => {
    let result;
    try {
      result = original.apply(receiver, args);
    } catch (error) {
      if (onThrow) notify(onThrow, receiver, args, undefined, name);
      throw error;
    }
    notify(observer, receiver, args, result, name);
    return result;
  });
}

/** @param {Observer} observer @param {any} receiver @param {any[]} args @param {any} result @param {string} name */
function notify(observer, receiver, args, result, name) {
  try {
    if (isWatched(receiver)) observer(receiver, args, result, name);
  } catch (error) {
    emit.unfollowed?.(error, name);
  }
}

/** What is known of each of the API's objects, for as long as the object lives. @type {WeakMap<object, any>} */
export const facts = new WeakMap();

/** @template T @param {object} handle @param {() => T} make @returns {T} */
export function factsOf(handle, make) {
  return facts.get(handle) ?? facts.set(handle, make()).get(handle);
}
