/** Patches the browser's prototypes before the target loads, and so sees what really reaches the API. */

import { describe } from "./steps.js";
import { startedIterables } from "./values.js";

export const WEBGL_ENTRY_POINTS = [
  ...["bufferData", "bufferSubData"],
  ...["texImage2D", "texImage3D", "texSubImage2D", "texSubImage3D"],
  ...["compressedTexImage2D", "compressedTexImage3D", "compressedTexSubImage2D", "compressedTexSubImage3D"],
];
export const WEBGPU_ENTRY_POINTS = ["writeBuffer", "writeTexture", "copyExternalImageToTexture"];

const HARMLESS = /^(get(?!Error$)|is[A-Z]|checkFramebufferStatus$|onSubmittedWorkDone$)/;
// Stands in for the original's `undefined`, so that a wrapper which drops the result is seen to.
const TOKEN = Object.freeze({});

/** What the spy saw during one call to a wrapper (HOOK-4, HOOK-6). */
export class Witness {
  arrivals = 0;
  fault = "";
  threw = false;
  /** @type {unknown} */
  outcome;
  /** @type {string[]} */
  effects = [];

  /**
   * @param {unknown} receiver
   * @param {string} name
   * @param {unknown[]} args
   */
  constructor(receiver, name, args) {
    this.receiver = receiver;
    this.name = name;
    this.args = args;
  }

  /**
   * @param {unknown} receiver
   * @param {unknown[]} args
   */
  arrive(receiver, args) {
    this.arrivals++;
    if (receiver !== this.receiver) this.fault = "changed the receiver";
    else if (args.length !== this.args.length)
      this.fault = `passed ${args.length} arguments for ${this.args.length}`;
    else if (args.some((value, index) => !Object.is(value, this.args[index])))
      this.fault = "replaced an argument";
    if (args.some((value) => startedIterables.has(/** @type {object} */ (value))))
      this.effects.push("used up an iterable");
  }

  /**
   * @param {unknown} outcome
   * @param {boolean} threw
   */
  forwarding(outcome, threw) {
    if (this.arrivals !== 1)
      return `called the original ${this.arrivals} times${threw ? ` and threw ${describe(outcome)}` : ""}`;
    if (this.fault) return this.fault;
    if (outcome === this.outcome && threw === this.threw) return "exact";
    if (threw) return `threw ${describe(outcome)}`;
    return this.threw ? "swallowed the exception" : "returned something else";
  }
}

/** @type {Witness | null} */
let witness = null;

/** @param {Witness | null} next */
export function setWitness(next) {
  witness = next;
}

/** @typedef {(receiver: any, args: any[], result: any) => void} Listener */

/** @type {Map<object, Map<string, Listener[]>>} */
const listeners = new Map();
/** @type {Map<object, Record<PropertyKey, PropertyDescriptor>>} */
const pristine = new Map();

/**
 * Calls the listener after each successful call of a method whose name matches.
 * @param {object} prototype
 * @param {RegExp} names
 * @param {Listener} listener
 */
export function watch(prototype, names, listener) {
  for (const [name, own] of spyOn(prototype)) if (names.test(name)) own.push(listener);
}

/** @param {any} prototype */
export function spyOn(prototype) {
  let byName = listeners.get(prototype);
  if (byName) return byName;
  listeners.set(prototype, (byName = new Map()));
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (typeof value !== "function" || name === "constructor") continue;
    /** @type {Listener[]} */
    const own = [];
    byName.set(name, own);
    prototype[name] = spied(name, value, own);
  }
  pristine.set(prototype, Object.getOwnPropertyDescriptors(prototype));
  return byName;
}

/**
 * @param {string} name
 * @param {Function} original
 * @param {Listener[]} own
 */
function spied(name, original, own) {
  const isHarmless = HARMLESS.test(name);
  /**
   * @this {unknown}
   * @param {unknown[]} args
   */
  return function (...args) {
    if (witness?.name === name) {
      witness.arrive(this, args);
      try {
        original.apply(this, args);
        return (witness.outcome = TOKEN);
      } catch (error) {
        witness.threw = true;
        throw (witness.outcome = error);
      }
    }
    if (witness && !isHarmless) witness.effects.push(`called ${name}`);
    const result = original.apply(this, args);
    for (const listener of own) listener(this, args, result);
    return result;
  };
}

/**
 * Where an installer put its wrappers (HOOK-2).
 * @param {any} wrapped
 * @param {any} prototype
 * @param {string[]} entryPoints
 */
export function placement(wrapped, prototype, entryPoints) {
  if (Object.getPrototypeOf(wrapped) !== prototype) return "changed the object's prototype";
  for (const [owner, before] of pristine) {
    const now = /** @type {any} */ (Object.getOwnPropertyDescriptors(owner));
    const changed = Reflect.ownKeys(now).find((key) => !before[key] || before[key].value !== now[key].value);
    if (changed) return `changed ${owner.constructor.name}.prototype.${String(changed)}`;
  }
  const unwrapped = entryPoints.find((name) => name in prototype && !Object.hasOwn(wrapped, name));
  return unwrapped ? `${unwrapped} is no own property` : "own";
}
