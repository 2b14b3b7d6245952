// The identity, size and lifetime of each buffer, texture and renderbuffer. Nothing here keeps one alive.
import { emit } from "./events.js";
import { Settings } from "./hashing.js";

/**
 * @typedef {object} Formats The tables of __init__.py. A format is a WebGPU name or a GL enum.
 * @property {Record<string, number[]>} blocks Width, height and bytes, for WebGPU and for compressed GL formats.
 * @property {Record<string, number>} storedBytes Of a texel, for the other GL formats and for depth.
 * @property {Record<string, number>} pixelBytes By "format,type".
 * @typedef {{width: number, height: number, depth: number, format: number | string, samples?: number, unit?: number}} Image
 *   One level of one face, with all its layers. `unit` is the bytes of a texel, where the format leaves that open.
 */
export const formats = /** @type {Formats} */ ({});
export const FACES = 6;

/** @param {number} level */
export const imageKey = (level, face = 0) => level * FACES + face;
/** A format that no table has is taken as four bytes a texel. @param {number | string} format */
export const blockOf = (format) => formats.blocks[format] ?? [1, 1, 4];

/** @param {Image} image @param {number[]} block @returns {import("./events.js").Grid} */
export function gridOf({ width, height, depth, format }, [across, down, unit] = blockOf(format)) {
  return { width: Math.ceil(width / across), height: Math.ceil(height / down), depth, unit, encoding: "" };
}

/** @param {import("./events.js").Grid} grid */
export const gridBytes = ({ width, height, depth, unit }) => width * height * depth * unit;

/** @param {Image} image */
function imageBytes(image) {
  const unit = image.unit ?? formats.storedBytes[image.format];
  return gridBytes(gridOf(image, unit ? [1, 1, unit] : undefined)) * (image.samples || 1);
}

/** A context or a device. */
export class Owner {
  /** @type {Set<Resource>} */
  resources = new Set();
  /** What was left to the garbage collector with storage. */
  leaked = { objects: 0, bytes: 0 };
  isLost = false;

  /** @param {object} handle */
  constructor(handle) {
    this.handle = new WeakRef(handle);
  }

  /** What it holds now. Leaked storage counts, so the bytes do not depend on when the collector runs. */
  live() {
    const bytes = [...this.resources].reduce((sum, resource) => sum + resource.bytes, this.leaked.bytes);
    return { objects: this.resources.size + this.leaked.objects, bytes };
  }

  lose() {
    this.isLost = true;
    this.leaked = { objects: 0, bytes: 0 };
    for (const resource of this.resources) resource.end("lost");
  }
}

const collector = new FinalizationRegistry((/** @type {Resource} */ resource) => resource.end("collected"));
let lastId = 0;

export class Resource {
  id = ++lastId;
  /** @type {"live" | "deleted" | "lost" | "collected"} */
  state = "live";
  /** Of all its levels, faces, layers and samples. It keeps its last value when the resource ends. */
  bytes = 0;
  /** By `imageKey`. @type {Map<number, Image>} */
  images = new Map();
  /** How many levels were defined since level 0 was. Any others are left over from an earlier size. */
  freshLevels = 0;
  /** "2d", "2d-array", "cube" or "3d" for a texture; "vertex", "index", "uniform" or "storage" for a buffer. */
  role = "";
  isImmutable = false;
  acceptsUploads = true;
  /** A WebGL texture's. */
  parameters = new Settings();

  /** @param {"buffer" | "texture" | "renderbuffer"} kind @param {any} handle @param {Owner} [owner] A canvas has none. */
  constructor(kind, handle, owner) {
    this.kind = kind;
    this.owner = owner;
    this.handle = new WeakRef(handle);
    new Stamp(handle, this);
    collector.register(handle, this);
    if (owner?.isLost) this.state = "lost";
    else owner?.resources.add(this);
  }

  /** @param {number} key @param {Image} [image] None takes the image away. @returns {boolean} Whether it changed. */
  define(key, image) {
    const old = this.images.get(key);
    this.bytes += (image ? imageBytes(image) : 0) - (old ? imageBytes(old) : 0);
    if (image) this.images.set(key, image);
    else this.images.delete(key);
    this.freshLevels = key === 0 ? 1 : Math.max(this.freshLevels, Math.floor(key / FACES) + 1);
    return /** @type {const} */ (["width", "height", "depth", "format"]).some(
      (it) => old?.[it] !== image?.[it],
    );
  }

  /** `image` and the smaller ones below it, down to one texel. @param {Image} image @param {number} levels At most. */
  mipChain(image, levels) {
    const half = (/** @type {number} */ side) => side >> 1 || 1;
    const chain = [image];
    while (chain.length < levels) {
      const { width, height, depth } = chain[chain.length - 1];
      if (width * height * (this.role === "3d" ? depth : 1) <= 1) break;
      chain.push({
        ...image,
        width: half(width),
        height: half(height),
        depth: this.role === "3d" ? half(depth) : depth,
      });
    }
    return chain;
  }

  /** @param {"deleted" | "lost" | "collected"} state */
  end(state) {
    if (this.state !== "live") return;
    this.state = state;
    if (this.owner?.resources.delete(this) && state === "collected" && this.bytes > 0) {
      this.owner.leaked.objects++;
      this.owner.leaked.bytes += this.bytes;
    }
    emit.ended?.(this);
  }
}

class Itself {
  /** @param {object} object */
  constructor(object) {
    return object;
  }
}

/** Puts a private field on the API's own object: as invisible to the page as a WeakMap, and much quicker. */
class Stamp extends Itself {
  #resource;

  /** @param {object} handle @param {Resource} resource */
  constructor(handle, resource) {
    super(handle);
    this.#resource = resource;
  }

  /** @param {object | null | undefined} handle */
  static read(handle) {
    return handle && #resource in handle ? handle.#resource : undefined;
  }
}

export const resourceOf = Stamp.read;
