// Sizes of levels, and work on tightly packed texels in host memory.

import { BLOCKS } from "./formats.js";

/** @import { Format } from "./formats.js" */
/** @typedef {{width: number, height: number, layers: number}} Size In texels. */
/** @typedef {Size & {level: number, x: number, y: number, z: number}} Box A part of one level. */
/** @typedef {"2d" | "array" | "cube" | "3d"} Dimension */
/** @typedef {Size & {dimension: Dimension, format: Format, levels: number, attachments?: Attachments}} TextureLayout */
/** @typedef {{depth: boolean, samples: number}} Attachments Of a render target that is more than a texture. */

/** @param {ArrayBufferView} view */
export function bytesOf({ buffer, byteOffset, byteLength }) {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/**
 * The number of levels down to 1×1. Only the layers of a 3D texture shrink.
 * @param {Size & {dimension: Dimension}} texture
 */
export function fullChain({ dimension, width, height, layers }) {
  return 32 - Math.clz32(Math.max(width, height, dimension === "3d" ? layers : 1));
}

/**
 * @param {TextureLayout} layout
 * @param {number} level
 * @returns {Box}
 */
export function wholeLevel({ dimension, width, height, layers }, level) {
  const shrunk = (/** @type {number} */ side) => Math.max(1, side >> level);
  const size = { width: shrunk(width), height: shrunk(height) };
  return { level, x: 0, y: 0, z: 0, ...size, layers: dimension === "3d" ? shrunk(layers) : layers };
}

/**
 * How data of this size is packed. A row of a compressed format is a row of blocks.
 * @param {Format} format
 * @param {Size} size
 */
export function packing(format, { width, height, layers }) {
  const block = BLOCKS[format];
  const bytesPerRow = block.bytes * Math.ceil(width / block.width);
  const rowsPerImage = Math.ceil(height / block.height);
  return { bytesPerRow, rowsPerImage, byteLength: bytesPerRow * rowsPerImage * layers };
}

/**
 * @param {Box} one
 * @param {Box} other Of the same level.
 * @returns {Box}
 */
export function boundingBox(one, other) {
  const [x, y, z] = [Math.min(one.x, other.x), Math.min(one.y, other.y), Math.min(one.z, other.z)];
  const width = Math.max(one.x + one.width, other.x + other.width) - x;
  const height = Math.max(one.y + one.height, other.y + other.height) - y;
  const layers = Math.max(one.z + one.layers, other.z + other.layers) - z;
  return { level: one.level, x, y, z, width, height, layers };
}

/**
 * @param {TextureLayout} layout
 * @param {Uint8Array} level The bytes of the whole level.
 * @param {Box} box
 * @returns {Generator<Uint8Array>} a view of each row of the box
 */
function* rowsOf(layout, level, box) {
  const block = BLOCKS[layout.format];
  const [outer, inner] = [packing(layout.format, wholeLevel(layout, box.level)), packing(layout.format, box)];
  for (let layer = box.z; layer < box.z + box.layers; layer += 1) {
    const firstRow = layer * outer.rowsPerImage + box.y / block.height;
    for (let row = firstRow; row < firstRow + inner.rowsPerImage; row += 1) {
      const start = row * outer.bytesPerRow + (box.x / block.width) * block.bytes;
      yield level.subarray(start, start + inner.bytesPerRow);
    }
  }
}

/**
 * Returns a tightly packed copy of a box of `level`.
 * @param {TextureLayout} layout
 * @param {Uint8Array} level
 * @param {Box} box
 */
export function readBox(layout, level, box) {
  const packed = new Uint8Array(packing(layout.format, box).byteLength);
  let offset = 0;
  for (const row of rowsOf(layout, level, box)) {
    packed.set(row, offset);
    offset += row.length;
  }
  return packed;
}

/**
 * @param {TextureLayout} layout
 * @param {Uint8Array} level
 * @param {Box} box
 * @param {Uint8Array} packed
 */
export function writeBox(layout, level, box, packed) {
  let offset = 0;
  for (const row of rowsOf(layout, level, box)) row.set(packed.subarray(offset, (offset += row.length)));
}

/**
 * Returns a copy in which the rows of each layer are reversed.
 * @param {Format} format
 * @param {Size} size
 * @param {Uint8Array} packed
 */
export function flipped(format, size, packed) {
  const { bytesPerRow } = packing(format, size);
  const copy = new Uint8Array(packed.length);
  for (let row = 0; row < size.height * size.layers; row += 1) {
    const mirrored = row + size.height - 1 - 2 * (row % size.height);
    copy.set(packed.subarray(row * bytesPerRow, (row + 1) * bytesPerRow), mirrored * bytesPerRow);
  }
  return copy;
}

/** @param {Uint8Array} rgba8 */
export function premultiplied(rgba8) {
  return rgba8.map((value, at) => (at % 4 === 3 ? value : Math.round((value * rgba8[at | 3]) / 255)));
}
