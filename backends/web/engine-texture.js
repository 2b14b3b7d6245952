// An engine's textures and render targets: what was last announced, and how much of it the storage lacks.

import { BLOCKS, isCompressed } from "./formats.js";
import { fitsInside } from "./history.js";
import {
  boundingBox,
  bytesOf,
  flipped,
  fullChain,
  packing,
  premultiplied,
  readBox,
  wholeLevel,
  writeBox,
} from "./texels.js";

/** @import { Format } from "./formats.js" */
/** @import { Box, Dimension, Size, TextureLayout } from "./texels.js" */
/** @import { Filter, MinFilter, Wrap } from "./texture-source.js" */
/** @typedef {{filter: Filter, minFilter: MinFilter, wrap: Wrap[]}} Sampling */
/** @typedef {HTMLCanvasElement | OffscreenCanvas | ImageBitmap | HTMLImageElement | VideoFrame} Image */
/** @typedef {{flipY: boolean, premultiply: boolean}} Conversion */
/** @typedef {Box & {data?: ArrayBufferView | null, image?: Image | null}} TextureChange */
/** @typedef {{type: "target", width: number, height: number, format?: Format, depth?: boolean, samples?: number}} TargetDescription */

/**
 * @typedef {object} TextureFields
 * @property {"texture"} type
 * @property {Dimension} dimension
 * @property {Format} format
 * @property {"none" | "generated" | "supplied"} mipmaps
 * @property {ArrayBufferView[]} data
 * @property {Image | null} image
 * @property {Sampling} sampling
 */
/** @typedef {TextureFields & Size & Conversion} TextureDescription */

/**
 * @typedef {object} TextureStorage A texture of one API.
 * @property {(box: Box, packed: Uint8Array) => void} write
 * @property {(image: Image, conversion: Conversion) => void} writeImage All of level 0.
 * @property {() => void} generateMips
 * @property {(source: any) => void} copyFrom Draws another storage of this class into level 0.
 * @property {() => Uint8Array | Promise<Uint8Array>} read Level 0 of an RGBA8 target.
 * @property {(sprites: import("./engine-mesh.js").Drawn[], isFrame: boolean) => void} paint On black. A layer has its top in
 *   row 0, and a frame wherever the API's screen has it.
 * @property {(sampling: Sampling) => object} bind
 * @property {() => void} free
 */

export class TextureResource {
  /** @type {TextureStorage | null} */
  storage = null;
  /** @type {object | null} */
  binding = null;
  /** @type {Uint8Array[]} Each level as it was announced, flipped and premultiplied. A loss is restored from it. */
  texels = [];
  /** @type {Map<number, Box>} What the storage lacks, by level. */
  dirty = new Map();

  /** @param {TextureDescription} description */
  constructor(description) {
    const { dimension, format, width, height, layers, mipmaps, data, image, flipY, premultiply } =
      description;
    checkFormat(description);
    const levels = mipmaps === "none" ? 1 : fullChain(description);
    /** @type {TextureLayout} */
    this.layout = { dimension, format, width, height, layers, levels };
    this.generatesMips = mipmaps === "generated" && levels > 1;
    this.conversion = { flipY, premultiply };
    this.sampling = description.sampling;
    /** The application's own arrays, which it may edit and announce. */
    this.arrays = data.map(bytesOf);
    this.image = image;
    this.arrays.forEach((array, level) => this.keep(wholeLevel(this.layout, level), array));
  }

  /** @param {TextureChange} change */
  update({ data, image, ...box }) {
    if (image) return this.showImage(image);
    if (!data) throw new TypeError("an update needs data or an image");
    this.keep(box, bytesOf(data));
    // Data that comes late is the array that later announcements speak of.
    if (data.byteLength === this.texels[box.level].length) this.arrays[box.level] ??= bytesOf(data);
  }

  /** @param {TextureChange} change */
  announce(change) {
    if (this.image) return this.showImage(this.image);
    const array = this.arrays[change.level];
    if (!array) throw new RangeError(`the texture was given no array for level ${change.level}`);
    checkBox(this.layout, change);
    this.keep(change, readBox(this.layout, array, change));
  }

  /** On the host, so that the copy outlives a loss. @param {TextureResource} source @param {import("gpuconform").CopyRegion} region */
  copyFrom(source, { sourceX, sourceY, x, y, width, height }) {
    const box = { level: 0, x, y, z: 0, width, height, layers: 1 };
    const taken = { ...box, x: sourceX, y: sourceY };
    checkBox(source.layout, taken);
    this.keep(box, readBox(source.layout, source.texels[0], taken));
  }

  read() {
    return this.texels[0].slice();
  }

  /** @param {Sampling} sampling */
  setSampling(sampling) {
    this.sampling = sampling;
    this.binding = null;
  }

  /** @param {Image} image */
  showImage(image) {
    this.image = image;
    this.markDirty(wholeLevel(this.layout, 0));
  }

  /**
   * Arrays are converted here, because WebGPU cannot convert them, and WebGL cannot for layered textures.
   * @param {Box} box
   * @param {Uint8Array} packed
   */
  keep({ level, x, y, z, width, height, layers }, packed) {
    const { layout, conversion } = this;
    const [box, whole] = [{ level, x, y, z, width, height, layers }, wholeLevel(layout, level)];
    checkBox(layout, box);
    const { byteLength } = packing(layout.format, box);
    if (packed.length !== byteLength) {
      throw new RangeError(
        `${sizeText(box)} of ${layout.format} is ${byteLength} bytes, not ${packed.length}`,
      );
    }
    if (conversion.premultiply) packed = premultiplied(packed);
    if (conversion.flipY) {
      packed = flipped(layout.format, box, packed);
      box.y = whole.height - y - height;
    }
    this.texels[level] ??= new Uint8Array(packing(layout.format, whole).byteLength);
    writeBox(layout, this.texels[level], box, packed);
    this.image = null;
    this.markDirty(box);
  }

  /** @param {Box} box */
  markDirty(box) {
    this.dirty.set(box.level, boundingBox(this.dirty.get(box.level) ?? box, box));
  }

  /**
   * Returns storage that is up to date.
   * @param {{allocateTexture: (layout: TextureLayout) => TextureStorage}} engine
   */
  prepare(engine) {
    if (!this.storage) {
      this.storage = engine.allocateTexture(this.layout);
      this.binding = null;
      if (this.image) this.showImage(this.image);
      this.texels.forEach((_, level) => this.markDirty(wholeLevel(this.layout, level)));
    }
    if (this.dirty.size > 0) this.upload(this.storage);
    return this.storage;
  }

  /** @param {TextureStorage} storage */
  upload(storage) {
    for (const [level, box] of this.dirty) {
      if (this.image && level === 0) storage.writeImage(this.image, this.conversion);
      else storage.write(box, readBox(this.layout, this.texels[level], box));
    }
    this.dirty.clear();
    if (this.generatesMips) storage.generateMips();
  }

  bind() {
    return (this.binding ??= this.storage?.bind(this.sampling) ?? null);
  }
}

/** A render target is a texture with no data of its own. */
export class TargetResource extends TextureResource {
  /** @param {TargetDescription} description */
  constructor({ width, height, format = "rgba8unorm", depth = false, samples = 1 }) {
    super({
      ...{
        type: "texture",
        dimension: "2d",
        format,
        width,
        height,
        layers: 1,
        mipmaps: "none",
      },
      ...{ data: [], image: null, flipY: false, premultiply: false },
      sampling: { filter: "nearest", minFilter: "nearest", wrap: Array(3).fill("clamp-to-edge") },
    });
    if (depth || samples > 1) this.layout.attachments = { depth, samples };
  }
}

/** @param {TextureDescription} description */
function checkFormat({ format, flipY, premultiply }) {
  if (!(format in BLOCKS)) throw new TypeError(`there is no format "${format}"`);
  if (flipY && isCompressed(format)) throw new TypeError(`the blocks of ${format} cannot be flipped`);
  if (premultiply && !format.startsWith("rgba8unorm")) {
    throw new TypeError(`only RGBA8 can be premultiplied, not ${format}`);
  }
}

/**
 * @param {TextureLayout} layout
 * @param {Box} box
 */
function checkBox(layout, box) {
  const { level, x, y, z } = box;
  const [whole, block] = [wholeLevel(layout, level), BLOCKS[layout.format]];
  const fits =
    fitsInside(level, 1, layout.levels) &&
    fitsInside(x, box.width, whole.width) &&
    fitsInside(y, box.height, whole.height) &&
    fitsInside(z, box.layers, whole.layers);
  const region = `${sizeText(box)} at (${x}, ${y}, ${z}) of level ${level}`;
  if (!fits) throw new RangeError(`${region} is not inside a texture of ${sizeText(layout)}`);
  if (x % block.width || y % block.height) throw new RangeError(`${region} does not start at a block`);
}

/** @param {Size} size */
function sizeText({ width, height, layers }) {
  return `${width}×${height}×${layers}`;
}
