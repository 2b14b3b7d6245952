// Decides what each use of a texture must upload. A TextureDriver does it on one API.

import { TEXEL_BYTES, checkData } from "./texture-source.js";
import { disposalCount, mipLevels } from "./texture.js";

/** @import { Region, Texture } from "./texture.js" */
/** @typedef {{width: number, height: number, levels: number, srgb: boolean}} Layout */
/** @typedef {Pick<Texture, "filter" | "minFilter" | "wrap" | "anisotropy">} Sampling */
/** @typedef {{data: Uint8Array, offset: number, bytesPerRow: number}} Rows Where a region's texels lie. */

/**
 * @template Storage, Binding
 * @typedef {object} TextureDriver
 * @property {(layout: Layout) => Storage} allocate Every level is zero.
 * @property {(storage: Storage, region: Region, rows: Rows) => void} write Level 0.
 * @property {(storage: Storage) => void} generateMips
 * @property {(storage: Storage, sampling: Sampling) => Binding} bind
 * @property {(storage: Storage) => void} free
 * @property {() => Promise<unknown>} finished Settles when the GPU has done all that it was sent.
 */

/**
 * @template Storage, Binding
 * @typedef {{texture: Texture, version: number, layout: Layout, storage: Storage, binding: Binding}} Entry
 */

const DISPOSED = "disposed resource still in use";

/** @template Storage, Binding */
export class TextureCache {
  /** @type {Map<string, Entry<Storage, Binding>>} */
  entries = new Map();
  #sweptAt = disposalCount();

  /** @param {TextureDriver<Storage, Binding>} driver */
  constructor(driver) {
    this.driver = driver;
  }

  /**
   * @param {Texture} texture
   * @returns {Binding | {skipped: string}}
   */
  use(texture) {
    this.sweep();
    if (texture.disposed) return { skipped: DISPOSED };
    const entry = this.entries.get(texture.id);
    if (entry?.version === texture.version) return entry.binding;
    return this.upload(texture, entry).binding;
  }

  /** @param {Texture} texture */
  async prepare(texture) {
    this.use(texture);
    const entry = this.entries.get(texture.id);
    if (!entry) throw new Error(`${DISPOSED}: ${texture.id}`);
    const residency = { version: entry.version, bytes: texture.byteLength };
    await this.driver.finished();
    return residency;
  }

  /** Frees the storage of disposed textures. They notify no one, so that they keep no renderer alive. */
  sweep() {
    if (this.#sweptAt === disposalCount()) return;
    this.#sweptAt = disposalCount();
    for (const [id, entry] of this.entries) if (entry.texture.disposed) this.#evict(id);
  }

  dispose() {
    for (const id of this.entries.keys()) this.#evict(id);
  }

  /**
   * @param {Texture} texture
   * @param {Entry<Storage, Binding> | undefined} previous
   */
  upload(texture, previous) {
    checkData(texture);
    const layout = layoutOf(texture);
    const fitting = previous && sameLayout(previous.layout, layout) ? previous : undefined;
    const dirty = fitting ? texture.getDirtyRegion(fitting.version) : null;
    // New storage is zero, so replacing it clears a texture that has no data without an upload.
    const clears = !texture.data && !dirty;
    const storage = fitting && !clears ? fitting.storage : this.#reallocate(texture.id, layout);
    const region = dirty ?? { x: 0, y: 0, width: layout.width, height: layout.height };
    if (!clears && region.width > 0) {
      this.driver.write(storage, region, rowsOf(texture, region));
      if (layout.levels > 1) this.driver.generateMips(storage);
    }
    const binding = Object.freeze(this.driver.bind(storage, samplingOf(texture)));
    const entry = { texture, version: texture.version, layout, storage, binding };
    this.entries.set(texture.id, entry);
    return entry;
  }

  /**
   * @param {string} id
   * @param {Layout} layout
   */
  #reallocate(id, layout) {
    this.#evict(id);
    return this.driver.allocate(layout);
  }

  /** @param {string} id */
  #evict(id) {
    const entry = this.entries.get(id);
    if (entry) this.driver.free(entry.storage);
    this.entries.delete(id);
  }
}

/**
 * @param {Texture} texture
 * @returns {Layout}
 */
function layoutOf(texture) {
  const { width, height, colorSpace } = texture;
  return { width, height, levels: mipLevels(texture).length, srgb: colorSpace === "srgb" };
}

/**
 * With other filters WebGPU forbids anisotropy, and GL drivers may answer it by filtering linearly (CACHE-9).
 * @param {Texture} texture
 * @returns {Sampling}
 */
function samplingOf({ filter, minFilter, wrap, anisotropy }) {
  const trilinear = filter === "linear" && minFilter === "linear-mipmap-linear";
  return { filter, minFilter, wrap, anisotropy: trilinear ? anisotropy : 1 };
}

/**
 * @param {Layout} old
 * @param {Layout} next
 */
function sameLayout(old, next) {
  return (
    old.width === next.width &&
    old.height === next.height &&
    old.levels === next.levels &&
    old.srgb === next.srgb
  );
}

/**
 * @param {Texture} texture
 * @param {Region} region
 * @returns {Rows}
 */
function rowsOf({ data, width }, region) {
  if (!data) {
    const bytesPerRow = TEXEL_BYTES * region.width;
    return { data: new Uint8Array(bytesPerRow * region.height), offset: 0, bytesPerRow };
  }
  return {
    data: new Uint8Array(data.buffer, data.byteOffset, data.byteLength),
    offset: TEXEL_BYTES * (region.y * width + region.x),
    bytesPerRow: TEXEL_BYTES * width,
  };
}
