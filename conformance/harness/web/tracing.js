/** Writes down the API calls that a target makes, each with the line of the target's that made it. */

import { callShown, forgetNumbers, valueShown } from "./showing.js";

const MOST_CALLS = 2000;
const QUERIES = /^(get(?!Error$|MappedRange$)|is[A-Z]|checkFramebufferStatus$)/;
/** Firefox's stacks go on into the code by which Playwright called the harness. */
const OWN_CODE = /\/(harness|observe)\/web\/|:\d+\/( line |:\d)|@debugger eval/;
const PLACE = /[^\s(@]+:\d+:\d+/;

/** @type {string[] | null} */
let calls = null;
let isInsideACall = false;
let hasStarted = false;
/** It makes a call, and notes an error that the call raises. @type {Overseer | null} */
let overseer = null;

/** @typedef {(call: () => unknown, receiver: any, name: string, line: () => string) => unknown} Overseer */

export const isTracing = () => calls !== null && !isInsideACall;

export const isLookingClosely = () => calls !== null && overseer !== null;

/** Objects are numbered afresh in each program. */
export function forgetNames() {
  forgetNumbers();
  hasStarted = false;
}

/** @param {Overseer | null} next */
export function startTracing(next) {
  [calls, overseer] = [[], next];
  Reflect.set(Error, "stackTraceLimit", 40);
}

/** Says which of the adapter's methods the next calls come from. @param {string} method @param {unknown[]} args */
export function noteAdapterCall(method, ...args) {
  // What came before the first was the engine's start.
  if (!hasStarted) calls?.splice(0);
  hasStarted = true;
  calls?.push(`adapter.${method}(${args.map((each) => valueShown(each, "adapter")).join(", ")}):`);
}

export function stopTracing() {
  const made = calls ?? [];
  calls = null;
  Reflect.set(Error, "stackTraceLimit", 10);
  const more = made.length - MOST_CALLS + 1;
  return more > 1 ? [`(${more} earlier calls)`, ...made.slice(more)] : made;
}

/** Deep enough to get past the harness's own frames. */
const ORIGIN_DEPTH = 20;
const FUNCTION_NAME = /([\w$]+)(?: \[as [^\]]*\])? \(/;
const FIREFOX_CALL = /^(?:[\w ]+\*)?([^@\s]*)@(\S+)$/;

/** The frames that are the target's. @param {any} error */
export function stackOf(error) {
  const lines = String(error?.stack ?? "").split("\n");
  return lines
    .filter((line) => PLACE.test(line) && !OWN_CODE.test(line))
    .map((line) => line.trim().replace(FIREFOX_CALL, "at $1 ($2)").replace("at  (", "at <anonymous> ("));
}

/** The two innermost functions of the target that are under way, and the line of the first. */
export function originHere() {
  const limit = Reflect.get(Error, "stackTraceLimit");
  Reflect.set(Error, "stackTraceLimit", ORIGIN_DEPTH);
  const lines = String(new Error().stack).split("\n");
  Reflect.set(Error, "stackTraceLimit", limit);
  const first = lines.findIndex((line) => PLACE.test(line) && !OWN_CODE.test(line));
  const frames = stackOf({ stack: lines.slice(first, first + 2).join("\n") });
  if (first < 0) return "an unknown place";
  const names = frames.map((frame) => frame.match(FUNCTION_NAME)?.[1] ?? "anonymous");
  return `${names.join(" < ")} at ${frames[0].match(PLACE)?.[0]}`;
}

/** The watchers make calls of their own inside one, which are left out. @param {() => unknown} call @param {any} receiver @param {string} name @param {unknown[]} args */
export function traced(call, receiver, name, args) {
  const place = QUERIES.test(name) ? undefined : stackOf(new Error())[0]?.replace(/^at /, "");
  const text = place && callShown(receiver, name, args);
  /** @type {unknown} */
  let result;
  function line() {
    const made = Object(result) === result && !(result instanceof Promise) ? ` → ${valueShown(result)}` : "";
    return `${text}${made}  // ${place}`;
  }
  isInsideACall = true;
  try {
    return text && overseer ? overseer(() => (result = call()), receiver, name, line) : (result = call());
  } finally {
    isInsideACall = false;
    if (text) calls?.push(line());
  }
}
