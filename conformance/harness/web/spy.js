/** Sits beneath the wrappers under test, and so sees what really reaches the API. */

import { patch } from "../../observe/web/patch.js";
import { IS_FIREFOX } from "./gpu/contexts.js";
import { describe } from "./steps.js";
import { isTracing, traced } from "./tracing.js";
import { hugeViews, startedIterables } from "./values.js";

const HARMLESS = /^(get(?!Error$)|is[A-Z]|checkFramebufferStatus$|onSubmittedWorkDone$)/;
// Stands in for the original's `undefined`, so that a wrapper which drops the result is seen to.
const TOKEN = Object.freeze({});

/** The contexts and queues that a target wraps. Their arguments may be hostile, so no watcher reads them. */
export const counted = new WeakSet();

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

/** @type {Map<object, Record<PropertyKey, PropertyDescriptor>>} */
const pristine = new Map();

let calls = 0;
/** By context or device. @type {WeakMap<object, number>} */
const callsAtLastError = new WeakMap();

/** Only a call can raise an error, and to ask for one takes a message to the GPU process. @param {object} handle */
export const mayHaveError = (handle) => callsAtLastError.get(handle) !== calls;
/** @param {object} handle */
export const noteErrorsTaken = (handle) => callsAtLastError.set(handle, calls);

/** For what needs no spy, but can raise an error. @param {object} owner A prototype, or an extension. */
export function countCallsOn(owner) {
  patch(owner, ".*", (original, receiver, args) => {
    calls++;
    return original.apply(receiver, args);
  });
}

/** This comes after every other patch. @param {object} prototype */
export function spyOn(prototype) {
  /** @type {Parameters<typeof patch>[2]} */
  const spied = (original, receiver, args, name) => {
    if (name !== "isContextLost") calls++;
    if (witness?.name !== name) {
      if (witness && !HARMLESS.test(name)) witness.effects.push(`called ${name}`);
      return original.apply(receiver, args);
    }
    witness.arrive(receiver, args);
    try {
      // Firefox would spend seconds on copying one to its GPU process, which then refuses it.
      if (!IS_FIREFOX || !args.some((each) => hugeViews.has(each))) original.apply(receiver, args);
      return (witness.outcome = TOKEN);
    } catch (error) {
      witness.threw = true;
      throw (witness.outcome = error);
    }
  };
  patch(prototype, ".*", (original, receiver, args, name) =>
    isTracing()
      ? traced(() => spied(original, receiver, args, name), receiver, name, args)
      : spied(original, receiver, args, name),
  );
  pristine.set(prototype, Object.getOwnPropertyDescriptors(prototype));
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
