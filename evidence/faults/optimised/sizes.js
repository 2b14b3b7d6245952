// Amounts of memory.

import { packing, wholeLevel } from "../../../backends/web/texels.js";

export const KIB = 1024;
export const MIB = 1024 * KIB;

export const aligned = (size, alignment) => alignment * Math.ceil(size / alignment);

/** Of a buffer's layout, or of a texture's with all of its levels. */
export function storageBytes(layout) {
  if (layout.role) return layout.byteLength;
  let bytes = 0;
  for (let level = 0; level < layout.levels; level += 1) {
    bytes += packing(layout.format, wholeLevel(layout, level)).byteLength;
  }
  return bytes;
}
