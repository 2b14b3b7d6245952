/** Calls and values as short texts, for a trace. */

const LONGEST_CALL = 400;
/** Below this, a number is more likely a size than an enum. */
const LEAST_ENUM = 0x500;
const MODES = "POINTS LINES LINE_LOOP LINE_STRIP TRIANGLES TRIANGLE_STRIP TRIANGLE_FAN".split(" ");
const ENUMS = new Map(Object.entries(WebGL2RenderingContext).map(([name, number]) => [number, name]));
/** The members of the kit's descriptions that only say the others again. */
const RESTATED = /^(label|levels|levelCount|slices|gl|mag|min|mip|byteOffset|byteLength)$/;

/** @type {WeakMap<object, string>} */
let names = new WeakMap();
/** @type {Record<string, number>} */
let counts = {};

export function forgetNumbers() {
  [names, counts] = [new WeakMap(), {}];
}

/** With their numbers, since an engine has its own table of these. @param {Record<string, any>} extension */
export function learnEnums(extension) {
  for (const name in extension) {
    const number = extension[name];
    if (typeof number === "number" && !ENUMS.has(number))
      ENUMS.set(number, `${name}=0x${number.toString(16)}`);
  }
}

/** @param {any} receiver @param {string} name @param {unknown[]} args */
export function callShown(receiver, name, args) {
  const isGl = "TEXTURE_2D" in Object(receiver);
  const texts = args.map((each) => valueShown(each, isGl ? "gl" : "webgpu"));
  if (isGl && /^draw(Arr|Ele|Ran)/.test(name)) texts[0] = MODES[Number(args[0])] ?? texts[0];
  const text = `${isGl ? "gl" : valueShown(receiver)}.${name}(${texts.join(", ")})`;
  return text.length > LONGEST_CALL ? `${text.slice(0, LONGEST_CALL)}…` : text;
}

/**
 * An object of the API is named by its class, with a number. So is any of a class that an adapter is given.
 * @param {any} value @param {"gl" | "webgpu" | "adapter"} givenTo @returns {string}
 */
export function valueShown(value, givenTo = "webgpu", depth = 0) {
  const inner = (/** @type {unknown} */ each) => valueShown(each, givenTo, depth + 1);
  try {
    if (typeof value === "string")
      return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
    if (Object(value) !== value)
      return (givenTo === "gl" && value >= LEAST_ENUM && ENUMS.get(value)) || String(value);
    if (depth > 4) return "…";
    const type = value.constructor?.name || "Object";
    if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer)
      return `${type}(${Reflect.get(value, "length") ?? value.byteLength})`;
    if (Array.isArray(value)) return `[${value.slice(0, 8).map(inner).join(", ")}]`;
    if (type === "Object" || (givenTo !== "adapter" && !(Symbol.toStringTag in value))) {
      const members = Object.entries(value).filter(
        ([key, each]) => (each ?? null) !== null && !RESTATED.test(key),
      );
      return `{${members.map(([key, each]) => `${key}: ${inner(each)}`).join(", ")}}`;
    }
    if (!names.has(value)) names.set(value, `${type}#${(counts[type] = (counts[type] ?? 0) + 1)}`);
    return String(names.get(value));
  } catch {
    return "an unreadable value";
  }
}
