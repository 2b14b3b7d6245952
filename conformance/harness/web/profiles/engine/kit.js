/** The adapter kit. It keeps the records of one resource, so that the adapter holds only calls of the engine. */

import { bytesOf, paint } from "./sources.js";
import { glFormat, withFilterWords } from "./kit-words.js";
import { noteAdapterCall } from "../../tracing.js";

/** @import { Adapter, Level, TextureDescription, TypedArray } from "gpuconform" */
/** @import { Holdings } from "./holdings.js" */
/** @import { Definition, Sampling, TextureStep } from "./types.js" */

/** @param {any} engine @returns {engine is Adapter} */
export const usesTheKit = (engine) =>
  typeof engine?.create !== "function" && typeof engine?.texture === "object";

/** An arrow function often returns a number or a flag by accident. @param {unknown} value */
const ifObject = (value) => (Object(value) === value ? value : undefined);

export class KitResource {
  /** @type {any} */
  #description;
  /** The application's own copy of each level, from which a whole upload is made. @type {Uint8Array[]} */
  #copies = [];
  #part;
  #holdings;
  #step;

  /** @param {Adapter} adapter @param {() => Definition} step The one that defines it now. @param {Holdings} holdings */
  constructor(adapter, step, holdings) {
    const part = (this.#part = /** @type {any} */ (adapter[step().op]));
    if (!part) throw new Error(`the adapter has no ${step().op}`);
    this.#holdings = holdings;
    this.#step = step;
    this.update = part.update && this.#update;
    this.announce = part.announce && this.#announce;
    this.redefine = part.redefine && this.#redefine;
    this.setSampling = part.setSampling && this.#setSampling;
  }

  /** @param {any} description */
  create(description) {
    return this.#call("create", this.#describe(description));
  }

  /** @param {unknown} native */
  draw(native) {
    return this.#call("draw", native, this.#description);
  }

  /** @param {unknown} native @param {unknown} texture */
  fill(native, texture) {
    return this.#call("fill", native, texture, this.#description);
  }

  /** @param {unknown} native @param {unknown} source @param {import("gpuconform").CopyRegion} region */
  copy(native, source, region) {
    return this.#call("copy", native, source, region, this.#description);
  }

  /** @param {unknown} native */
  read(native) {
    return this.#call("read", native, this.#description);
  }

  /** @param {unknown} native */
  dispose(native) {
    return this.#call("dispose", native, this.#description);
  }

  /** @param {string} method @param {unknown[]} args */
  #call(method, ...args) {
    // The last argument is the description, which only a definition changes.
    const isDefinition = method === "create" || method === "redefine";
    noteAdapterCall(`${this.#step().op}.${method}`, ...(isDefinition ? args : args.slice(0, -1)));
    return this.#part[method](...args);
  }

  /** @param {unknown} native @param {any} description */
  async #redefine(native, description) {
    return ifObject(await this.#call("redefine", native, this.#describe(description)));
  }

  /** @param {unknown} native @param {Sampling} sampling */
  async #setSampling(native, sampling) {
    this.#description = { ...this.#description, sampling: withFilterWords(sampling) };
    return ifObject(await this.#call("setSampling", native, this.#description.sampling, this.#description));
  }

  /** @param {unknown} native @param {any} change */
  async #announce(native, change) {
    const { type, data } = this.#description;
    const whole = (type === "buffer" ? data : data[change.level]) ?? null;
    return ifObject(await this.#call("announce", native, this.#completed(change, whole), this.#description));
  }

  /** @param {unknown} native @param {any} change */
  async #update(native, change) {
    if ("attribute" in change) return ifObject(await this.#call("update", native, change, this.#description));
    const { level = 0, data, image } = change;
    if (image) this.#description = { ...this.#description, image };
    let whole = null;
    if (data) {
      // Data that comes late is given whole.
      const copy = (this.#copies[level] ??= new Uint8Array(data.byteLength));
      if ("byteOffset" in change) copy.set(bytesOf(data), change.byteOffset);
      else paint(copy, /** @type {TextureStep} */ (this.#step()), change, bytesOf(data));
      whole = this.#isWhole(change) ? data : new data.constructor(copy.slice().buffer);
      this.#holdings.add(whole);
    }
    return ifObject(await this.#call("update", native, this.#completed(change, whole), this.#description));
  }

  /** @param {any} change @param {TypedArray | null} whole */
  #completed(change, whole) {
    const slices = "layers" in change && { slices: change.data ? slicesOf(change.data, change.layers) : [] };
    return { ...change, ...slices, whole, isWhole: this.#isWhole(change) };
  }

  /** @param {any} change */
  #isWhole(change) {
    if ("byteOffset" in change) return change.length === this.#description.data.length;
    const size = Object.entries(sizeOf(this.#description, change.level));
    return size.every(([side, length]) => change[side] === length);
  }

  /** @param {any} description */
  #describe(description) {
    const arrays = this.update ? [description.data ?? []].flat() : [];
    this.#copies = arrays.map((array) => bytesOf(array).slice());
    return (this.#description = description.type === "texture" ? withLevels(description) : description);
  }
}

/** @param {TextureDescription} texture @returns {TextureDescription} */
function withLevels(texture) {
  const { width, height, layers, dimension, mipmaps } = texture;
  const longest = Math.max(width, height, dimension === "3d" ? layers : 1);
  /** @type {Level[]} */
  const levels = texture.data.map((data, level) => {
    const size = sizeOf(texture, level);
    return { level, ...size, data, slices: slicesOf(data, size.layers) };
  });
  return {
    ...texture,
    levels,
    levelCount: mipmaps === "none" ? 1 : 32 - Math.clz32(longest),
    sampling: withFilterWords(texture.sampling),
    gl: glFormat(texture),
  };
}

/** @param {TextureDescription} texture @param {number} level */
function sizeOf({ width, height, layers, dimension }, level) {
  const halved = (/** @type {number} */ side) => side >> level || 1;
  return {
    width: halved(width),
    height: halved(height),
    layers: dimension === "3d" ? halved(layers) : layers,
  };
}

/** @param {TypedArray} data @param {number} layers */
function slicesOf(data, layers) {
  const length = data.length / layers;
  return Array.from({ length: layers }, (_, layer) => data.subarray(layer * length, (layer + 1) * length));
}
