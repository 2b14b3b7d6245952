/** Writes down the API calls that a target makes, each with the line of the target's that made it. */

const MOST_CALLS = 100;
const LONGEST_CALL = 400;
const QUERIES = /^(get(?!Error$|MappedRange$)|is[A-Z]|checkFramebufferStatus$)/;
/** Firefox's stacks go on into the code by which Playwright called the harness. */
const OWN_CODE = /\/(harness|observe)\/web\/|:\d+\/( line |:\d)|@debugger eval/;
const PLACE = /[^\s(@]+:\d+:\d+/;
/** Below this, a number is more likely a size than an enum. */
const LEAST_ENUM = 0x500;
const MODES = "POINTS LINES LINE_LOOP LINE_STRIP TRIANGLES TRIANGLE_STRIP TRIANGLE_FAN".split(" ");
const ENUMS = new Map(Object.entries(WebGL2RenderingContext).map(([name, number]) => [number, name]));

/** @type {string[] | null} */
let calls = null;
let isInsideACall = false;
let hasStarted = false;
/** @type {WeakMap<object, string>} */
let names = new WeakMap();
/** @type {Record<string, number>} */
let counts = {};

export const isTracing = () => calls !== null && !isInsideACall;

/** Objects are numbered afresh in each program. */
export function forgetNames() {
  [names, counts, hasStarted] = [new WeakMap(), {}, false];
}

export function startTracing() {
  calls = [];
  Reflect.set(Error, "stackTraceLimit", 40);
}

/** Says which of the adapter's methods the next calls come from. @param {string} method */
export function noteAdapterCall(method) {
  // What came before the first was the engine's start.
  if (!hasStarted) calls?.splice(0);
  hasStarted = true;
  calls?.push(`adapter.${method}:`);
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
  const isGl = "TEXTURE_2D" in Object(receiver);
  const text =
    place &&
    `${isGl ? "gl" : shown(receiver, false)}.${name}(${args.map((each, at) => (!at && isGl && /^draw(Arr|Ele|Ran)/.test(name) && MODES[Number(each)]) || shown(each, isGl)).join(", ")})`;
  let result;
  isInsideACall = true;
  try {
    return (result = call());
  } finally {
    isInsideACall = false;
    const made =
      Object(result) === result && !(result instanceof Promise) ? ` → ${shown(result, false)}` : "";
    if (text)
      calls?.push(
        `${text.length > LONGEST_CALL ? `${text.slice(0, LONGEST_CALL)}…` : text}${made}  // ${place}`,
      );
  }
}

/** @param {any} value @param {boolean} isGl @returns {string} */
function shown(value, isGl, depth = 0) {
  try {
    if (typeof value === "string")
      return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
    if (Object(value) !== value) return (isGl && value >= LEAST_ENUM && ENUMS.get(value)) || String(value);
    if (depth > 4) return "…";
    const type = value.constructor?.name ?? "Object";
    if ("byteLength" in value) return `${type}(${value.length ?? value.byteLength})`;
    if (Array.isArray(value))
      return `[${value
        .slice(0, 8)
        .map((each) => shown(each, isGl, depth + 1))
        .join(", ")}]`;
    if (!(Symbol.toStringTag in value)) {
      const members = Object.entries(value).filter(([key, each]) => each !== undefined && key !== "label");
      return `{${members.map(([key, each]) => `${key}: ${shown(each, isGl, depth + 1)}`).join(", ")}}`;
    }
    if (!names.has(value)) names.set(value, `${type}#${(counts[type] = (counts[type] ?? 0) + 1)}`);
    return String(names.get(value));
  } catch {
    return "an unreadable value";
  }
}
