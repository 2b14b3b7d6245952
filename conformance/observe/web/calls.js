// The 13 upload calls: their arguments in the JSON form of SPEC.md, and the bytes that they read.
import { Float32Array, Uint8Array } from "./arrays.js";
import { emit } from "./events.js";
import { observe } from "./patch.js";

/**
 * The call is reported whatever becomes of it, and `decode` runs if it returned.
 * @param {any} owner @param {string} name @param {import("./patch.js").Observer} decode
 * @param {number} [sourceIndex] For a buffer call, where its source is.
 */
export function observeUpload(owner, name, decode, sourceIndex) {
  /** @param {any[]} args */
  function asJson(args) {
    try {
      return sourceIndex ? bufferCallAsJson(name, args, sourceIndex) : callAsJson(name, args);
    } catch {
      return callAsJson(name, []);
    }
  }
  observe(
    owner,
    name,
    (receiver, args) => {
      emit.uploadCalled?.(asJson(args));
      decode(receiver, args, undefined, name);
    },
    (_, args) => emit.uploadCalled?.(asJson(args)),
  );
}

/** @param {string} name @param {any[]} args */
function callAsJson(name, args) {
  return JSON.stringify({ call: name, args: args.map((value) => describe(value, 0)) });
}

/**
 * Buffer calls come by the thousand, so they leave out the destination, which changes no count, and their
 * text is looked up by the numbers in it.
 * @param {string} name @param {any[]} args @param {number} sourceIndex
 */
function bufferCallAsJson(name, args, sourceIndex) {
  const source = args[sourceIndex];
  const offset = args[3];
  const length = args[4];
  const key = source?.byteLength ?? source;
  const similar = recentBufferCalls.get(key) ?? [];
  for (const known of similar) {
    const sameNumbers = known.offset === offset && known.length === length && known.count === args.length;
    if (sameNumbers && known.type === source?.constructor && known.name === name) return known.json;
  }
  const json = callAsJson(
    name,
    args.map((value, index) => (index < sourceIndex && typeof value === "number" ? 0 : value)),
  );
  if (recentBufferCalls.size > 1024) recentBufferCalls.clear();
  const call = { name, type: source?.constructor, offset, length, count: args.length, json };
  recentBufferCalls.set(key, [call, ...similar.slice(0, 15)]);
  return json;
}

/** @type {Map<unknown, {name: string, type: unknown, offset: unknown, length: unknown, count: number, json: string}[]>} */
const recentBufferCalls = new Map();

const IMAGE_SIZES =
  "width height naturalWidth naturalHeight videoWidth videoHeight displayWidth displayHeight".split(" ");
const DICTIONARY_KEYS =
  "source texture aspect offset bytesPerRow rowsPerImage width height depthOrArrayLayers".split(" ");

/** An argument in the JSON form of SPEC.md. @param {any} value @param {number} depth @returns {unknown} */
function describe(value, depth) {
  if (value === undefined) return { $: "undefined" };
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.slice(0, 3);
  const $ = value[Symbol.toStringTag];
  if ($ === "GPUBuffer") return { $ };
  if ($ === "GPUTexture") return { $, format: value.format };
  if ($ && value.byteLength !== undefined) return { $, length: value.length ?? value.byteLength };
  const keys = ($ ? IMAGE_SIZES : DICTIONARY_KEYS).filter((key) => depth < 2 && value[key] !== undefined);
  return { $, ...Object.fromEntries(keys.map((key) => [key, describe(value[key], depth + 1)])) };
}

// Most calls send a few floats, and copying them costs less than making a view of them.
const smallFloats = new Float32Array(64);
const smallViews = Array.from(
  { length: 65 },
  (_, length) => new Uint8Array(smallFloats.buffer, 0, length * 4),
);

/**
 * The part of a source that a call reads, for comparing; how much of it counts is the model's business.
 * @param {any} source @param {number} [offset] @param {number} [length] In elements; to the end when absent.
 * @returns {Uint8Array} Good until the next call. Empty if the range runs past the source, which the API refuses.
 */
export function sourceBytes(source, offset = 0, length) {
  const unit = source.BYTES_PER_ELEMENT ?? 1;
  const start = offset * unit;
  const size = length === undefined ? source.byteLength - start : length * unit;
  if (!(size >= 0 && start + size <= source.byteLength)) return new Uint8Array();
  if (source instanceof Float32Array && size === source.byteLength && size <= smallFloats.byteLength) {
    smallFloats.set(source);
    return smallViews[source.length];
  }
  return new Uint8Array(source.buffer ?? source, (source.byteOffset ?? 0) + start, size);
}
