// The counted bytes of WebGL's ten upload calls. Each rule takes the call's arguments.

import { imageBytes, intrinsicImageBytes, sourceBytes, whole } from "./amounts.js";

/** @import { Rules } from "./counters.js" */

const COMPONENTS = new Map([
  [0x1902, 1], // DEPTH_COMPONENT
  [0x1903, 1], // RED
  [0x1906, 1], // ALPHA
  [0x1907, 3], // RGB
  [0x1908, 4], // RGBA
  [0x1909, 1], // LUMINANCE
  [0x190a, 2], // LUMINANCE_ALPHA
  [0x8227, 2], // RG
  [0x8228, 2], // RG_INTEGER
  [0x8c40, 3], // SRGB_EXT (WebGL1)
  [0x8c42, 4], // SRGB_ALPHA_EXT (WebGL1)
  [0x8d94, 1], // RED_INTEGER
  [0x8d98, 3], // RGB_INTEGER
  [0x8d99, 4], // RGBA_INTEGER
]);

const COMPONENT_BYTES = new Map([
  [0x1400, 1], // BYTE
  [0x1401, 1], // UNSIGNED_BYTE
  [0x1402, 2], // SHORT
  [0x1403, 2], // UNSIGNED_SHORT
  [0x1404, 4], // INT
  [0x1405, 4], // UNSIGNED_INT
  [0x1406, 4], // FLOAT
  [0x140b, 2], // HALF_FLOAT
  [0x8d61, 2], // HALF_FLOAT_OES (WebGL1)
]);

const PACKED_PIXEL_BYTES = new Map([
  [0x8033, 2], // UNSIGNED_SHORT_4_4_4_4
  [0x8034, 2], // UNSIGNED_SHORT_5_5_5_1
  [0x8363, 2], // UNSIGNED_SHORT_5_6_5
  [0x8368, 4], // UNSIGNED_INT_2_10_10_10_REV
  [0x84fa, 4], // UNSIGNED_INT_24_8
  [0x8c3b, 4], // UNSIGNED_INT_10F_11F_11F_REV
  [0x8c3e, 4], // UNSIGNED_INT_5_9_9_9_REV
  [0x8dad, 8], // FLOAT_32_UNSIGNED_INT_24_8_REV
]);

/** A 2D call with fewer arguments than this has no width and height of its own. */
const SIZED_2D_ARGUMENTS = 9;

/**
 * @param {number} format
 * @param {number} type
 * @returns {number | undefined} undefined for an unknown pair
 */
export function bytesPerPixel(format, type) {
  const components = COMPONENTS.get(format);
  const componentBytes = COMPONENT_BYTES.get(type);
  return components && componentBytes ? components * componentBytes : PACKED_PIXEL_BYTES.get(type);
}

/**
 * A pixel-buffer offset or null hands over nothing (BYTE-10).
 * @param {unknown} source
 */
function holdsData(source) {
  return typeof source === "object" && source !== null;
}

/**
 * BYTE-1 and BYTE-6. A length of 0 means "to the end" (BYTE-2).
 * @param {unknown} source
 * @param {unknown} offset
 * @param {unknown} length
 */
function viewBytes(source, offset, length) {
  return holdsData(source) ? sourceBytes(source, offset, length === 0 ? undefined : length) : 0;
}

/**
 * BYTE-4, BYTE-5 and BYTE-9, for the overloads that give a size.
 * @param {unknown} width
 * @param {unknown} height
 * @param {unknown} depth
 * @param {number} format
 * @param {number} type
 * @param {unknown} source
 * @param {unknown} offset
 */
function regionBytes(width, height, depth, format, type, source, offset) {
  if (!holdsData(source)) return 0;
  if (!ArrayBuffer.isView(source)) return imageBytes(width, height, depth);
  const available = sourceBytes(source, offset);
  const pixelBytes = bytesPerPixel(format, type);
  if (pixelBytes === undefined) return available;
  return Math.min(available, whole(width) * whole(height) * whole(depth) * pixelBytes);
}

/** @type {Rules} */
export const WEBGL_BUFFER_RULES = {
  bufferData: (args) => (typeof args[1] === "number" ? args[1] : viewBytes(args[1], args[3], args[4])),
  bufferSubData: (args) => viewBytes(args[2], args[3], args[4]),
};

/** @type {Rules} */
export const WEBGL_TEXTURE_RULES = {
  texImage2D: (args) =>
    args.length < SIZED_2D_ARGUMENTS
      ? intrinsicImageBytes(args[5])
      : regionBytes(args[3], args[4], 1, args[6], args[7], args[8], args[9]),
  texSubImage2D: (args) =>
    args.length < SIZED_2D_ARGUMENTS
      ? intrinsicImageBytes(args[6])
      : regionBytes(args[4], args[5], 1, args[6], args[7], args[8], args[9]),
  texImage3D: (args) => regionBytes(args[3], args[4], args[5], args[7], args[8], args[9], args[10]),
  texSubImage3D: (args) => regionBytes(args[5], args[6], args[7], args[8], args[9], args[10], args[11]),
  compressedTexImage2D: (args) => viewBytes(args[6], args[7], args[8]),
  compressedTexSubImage2D: (args) => viewBytes(args[7], args[8], args[9]),
  compressedTexImage3D: (args) => viewBytes(args[7], args[8], args[9]),
  compressedTexSubImage3D: (args) => viewBytes(args[9], args[10], args[11]),
};
