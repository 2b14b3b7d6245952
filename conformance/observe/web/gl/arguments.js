// A WebGL call's arguments as WebIDL converts them. The context has done the same, so an array of one number is that number.

/**
 * By the names of calls, a letter for each argument, of which the last repeats. It is i for an integer or an enum, f for a
 * float, b for a boolean, o for what is left as it is, and d for data or else an integer. Other calls take integers.
 */
const SIGNATURES = Object.entries({
  "(create|delete|get|link|multiDraw).*|drawBuffers.*": "o",
  "uniform\\df": "of",
  "uniform\\du?i|uniformBlockBinding|samplerParameteri": "oi",
  "uniform\\d.*v": "ooi",
  "uniformMatrix.*": "oboi",
  samplerParameterf: "oif",
  texParameterf: "iif",
  "bind(Texture|Framebuffer|Sampler)|beginQuery.*|invalidate.*|vertexAttribI?\\d.*v": "ioi",
  "bindBuffer(Base|Range)|framebufferTexture(Layer|MultiviewOVR)|clearBuffer.*v": "iioi",
  "framebufferTexture2D|framebufferRenderbuffer": "iiioi",
  clearBufferfi: "iifi",
  "vertexAttrib\\df": "if",
  vertexAttribPointer: "iiibi",
  "(color|depth)Mask": "b",
  "(blend|clear)Color|clearDepth|depthRange|lineWidth|polygonOffset|sampleCoverage": "f",
  "(compressedT|t)ex(Sub)?Image.*|buffer(Sub)?Data|readPixels": "d",
}).map(([names, letters]) => /** @type {const} */ ([new RegExp(`^(${names})$`), letters]));

/** @type {Map<string, string>} */
const byName = new Map();

/** @param {unknown} value */
export const toInteger = (value) => (Number.isFinite(Number(value)) ? Math.trunc(Number(value)) : 0);

/** @type {Record<string, (value: any) => unknown>} */
const CONVERSIONS = {
  i: toInteger,
  f: Number,
  b: Boolean,
  o: (value) => value,
  d: (value) => ((value ?? null) === null || value[Symbol.toStringTag] ? value : toInteger(value)),
};

/** @param {string} name @param {any[]} args */
export function converted(name, args) {
  let letters = byName.get(name);
  if (!letters) byName.set(name, (letters = SIGNATURES.find(([names]) => names.test(name))?.[1] ?? "i"));
  // Nearly every call needs no conversion, and gets no copy.
  let result = args;
  for (let at = 0; at < args.length; at++) {
    const value = CONVERSIONS[letters[Math.min(at, letters.length - 1)]](args[at]);
    if (value !== args[at]) result = result.with(at, value);
  }
  return result;
}
