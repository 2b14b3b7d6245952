// The counted bytes of a GPUQueue's three upload calls. Each rule takes the call's arguments.

import { imageBytes, intrinsicImageBytes, sourceBytes, whole } from "./amounts.js";

/** @import { Rules } from "./counters.js" */

/** @param {unknown} format */
function blockHeight(format) {
  if (typeof format !== "string") return 1;
  if (/^(bc\d|etc2-|eac-)/.test(format)) return 4;
  const astc = /^astc-\d+x(\d+)-/.exec(format);
  return astc ? Number(astc[1]) : 1;
}

/**
 * Reads a GPUExtent3D without iterating it: the original needs a one-shot iterable whole (HOOK-6).
 * @param {any} size
 */
export function extent(size) {
  const [width, height = 1, depth = 1] =
    Array.isArray(size) || ArrayBuffer.isView(size)
      ? [0, 1, 2].map((axis) => Reflect.get(size, axis))
      : [size.width, size.height, size.depthOrArrayLayers];
  return { width: whole(width), height: whole(height), depth: whole(depth) };
}

/**
 * BYTE-7 and BYTE-8. The layout's offset is in bytes whatever the view.
 * @param {any} destination
 * @param {any} data
 * @param {any} layout
 * @param {unknown} size
 */
function writeTextureBytes(destination, data, layout, size) {
  const available = Math.max(0, data.byteLength - whole(layout?.offset));
  const bytesPerRow = layout?.bytesPerRow;
  if (bytesPerRow === undefined) return available;
  const { height, depth } = extent(size);
  const rows = Math.ceil(height / blockHeight(destination?.texture?.format)) * depth;
  return Math.min(available, whole(bytesPerRow) * rows);
}

/**
 * BYTE-9.
 * @param {any} source
 * @param {unknown} copySize
 */
function externalImageBytes(source, copySize) {
  if (copySize === undefined) return intrinsicImageBytes(source.source);
  const { width, height, depth } = extent(copySize);
  return imageBytes(width, height, depth);
}

/** @type {Rules} */
export const WEBGPU_BUFFER_RULES = {
  // Unlike in WebGL, a size of 0 reads nothing (BYTE-2).
  writeBuffer: (args) => sourceBytes(args[2], args[3], args[4]),
};

/** @type {Rules} */
export const WEBGPU_TEXTURE_RULES = {
  writeTexture: (args) => writeTextureBytes(args[0], args[1], args[2], args[3]),
  copyExternalImageToTexture: (args) => externalImageBytes(args[0], args[2]),
};
