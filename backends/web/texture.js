// A versioned CPU-side texture. It knows nothing of renderers: they ask it what changed.

import { History, fitsInside } from "./history.js";
import { TEXEL_BYTES, checkSource } from "./texture-source.js";

/** @import { ColorSpace, MinFilter, TextureSource } from "./texture-source.js" */
/** @typedef {{x: number, y: number, width: number, height: number}} Region In texels. */

let lastId = 0;
let liveCount = 0;
// A BigInt, so that one enormous texture cannot round the others' bytes away.
let billedTotal = 0n;

/** The sum of `byteLength` over the textures not yet disposed. */
export function textureMemoryBytes() {
  return Number(billedTotal);
}

/** The number of textures not yet disposed. */
export function liveTextureCount() {
  return liveCount;
}

/** The number of textures ever disposed. A reader that sees it change looks for the ones that it holds. */
export function disposalCount() {
  return lastId - liveCount;
}

export class Texture {
  #id;
  #source;
  /** @type {History<Region>} */
  #history = new History();
  #disposed = false;
  /** What this texture added to the total. The source may have been edited since (TEX-17). */
  #billed = 0n;

  /** @param {TextureSource} source Held by reference, like its `data`. */
  constructor(source) {
    this.check(source);
    this.#source = source;
    this.#bill();
    lastId += 1;
    this.#id = `texture-${lastId}`;
    liveCount += 1;
  }

  get id() {
    return this.#id;
  }

  get version() {
    return this.#history.version;
  }

  get disposed() {
    return this.#disposed;
  }

  get source() {
    return this.#source;
  }

  set source(source) {
    this.#checkLive();
    this.check(source);
    this.#source = source;
    this.#bill();
    this.#history.recordWhole();
  }

  get width() {
    return this.#source.width;
  }

  get height() {
    return this.#source.height;
  }

  get data() {
    return this.#source.data ?? null;
  }

  get dimension() {
    return this.#source.dimension ?? "2d";
  }

  get role() {
    return this.#source.role ?? null;
  }

  /** @returns {ColorSpace} */
  get colorSpace() {
    return this.#source.colorSpace ?? (this.role === "color" ? "srgb" : "linear");
  }

  get filter() {
    return this.#source.filter ?? "linear";
  }

  /** @returns {MinFilter} */
  get minFilter() {
    return this.#source.minFilter ?? (this.mipmaps ? `${this.filter}-mipmap-${this.filter}` : this.filter);
  }

  get wrap() {
    return this.#source.wrap ?? "clamp-to-edge";
  }

  get mipmaps() {
    return this.#source.mipmaps ?? false;
  }

  get anisotropy() {
    return this.#source.anisotropy ?? 1;
  }

  /** The bytes of all levels on the GPU, with or without `data`. */
  get byteLength() {
    if (this.#disposed) return 0;
    return mipLevels(this).reduce((sum, level) => sum + TEXEL_BYTES * level.width * level.height, 0);
  }

  /**
   * Announces an edit in place: of the texels in `region`, or of any texels if it is omitted.
   * @param {Region | null} [region]
   */
  markDirty(region) {
    this.#checkLive();
    if (region === undefined || region === null) this.#history.recordWhole();
    else this.#history.recordPart(this.#checkedCopy(region));
    this.#bill();
  }

  /**
   * @param {number} since A version that the caller saw.
   * @returns {Region | null} the bounding box of what was announced after it, or null for "upload everything"
   */
  getDirtyRegion(since) {
    const regions = this.#history.partsSince(since);
    return regions && boundingBox(regions);
  }

  dispose() {
    if (this.#disposed) return;
    this.#disposed = true;
    // A copy, because another texture may share the source.
    this.#source = { ...this.#source, data: null };
    this.#bill();
    this.#history.recordWhole();
    liveCount -= 1;
  }

  /** @protected @param {TextureSource} source */
  check(source) {
    checkSource(source);
  }

  #bill() {
    const bytes = BigInt(this.byteLength);
    billedTotal += bytes - this.#billed;
    this.#billed = bytes;
  }

  #checkLive() {
    if (this.#disposed) throw new Error(`${this.#id} is disposed`);
  }

  /** @param {Region} region */
  #checkedCopy({ x, y, width, height }) {
    if (!fitsInside(x, width, this.width) || !fitsInside(y, height, this.height)) {
      const inside = `whole texels inside ${this.#id} (${this.width}×${this.height})`;
      throw new RangeError(`the region ${width}×${height} at (${x}, ${y}) is not ${inside}`);
    }
    return { x, y, width, height };
  }
}

/**
 * The size of each level, from level 0.
 * @param {{width: number, height: number, mipmaps: boolean}} texture
 */
export function mipLevels({ width, height, mipmaps }) {
  const levels = [{ width, height }];
  while (mipmaps && (width > 1 || height > 1)) {
    width = Math.max(1, Math.floor(width / 2));
    height = Math.max(1, Math.floor(height / 2));
    levels.push({ width, height });
  }
  return levels;
}

/**
 * @param {Region[]} announced
 * @returns {Region}
 */
function boundingBox(announced) {
  const regions = announced.filter((region) => region.width > 0 && region.height > 0);
  if (regions.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
  const x = Math.min(...regions.map((region) => region.x));
  const y = Math.min(...regions.map((region) => region.y));
  const right = Math.max(...regions.map((region) => region.x + region.width));
  const bottom = Math.max(...regions.map((region) => region.y + region.height));
  return { x, y, width: right - x, height: bottom - y };
}
