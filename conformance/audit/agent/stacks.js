// The application's stacks. Each is sent once, and goes by its number after that.
import { options } from "./progress.js";

export const NO_STACK = 0;
/** @type {Map<string, number>} */
const numbers = new Map();
/** @type {string[]} */
export const unsentStacks = [];

export function stackHere() {
  const errors = /** @type {any} */ (Error);
  const { stackTraceLimit, prepareStackTrace } = errors;
  // A page's own formatter may give anything.
  if (prepareStackTrace) errors.prepareStackTrace = undefined;
  errors.stackTraceLimit = options.rules.STACK_DEPTH;
  const stack = String(new Error().stack);
  errors.stackTraceLimit = stackTraceLimit;
  if (prepareStackTrace) errors.prepareStackTrace = prepareStackTrace;
  if (!numbers.has(stack)) {
    numbers.set(stack, numbers.size + 1);
    unsentStacks.push(stack);
  }
  return /** @type {number} */ (numbers.get(stack));
}
