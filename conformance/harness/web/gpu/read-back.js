/** What the two APIs' read-backs agree on. */

import { Unfollowed } from "../steps.js";

/** Four 32-bit numbers. */
export const TEXEL_BYTES = 16;
/** More than a program may give a texture, so only wrong storage is this large. */
export const MAX_TEXELS = 1 << 23;

/** @param {number[]} size */
export const texelsIn = ([width, height, layers]) => width * height * layers;

/** It is reported only if it keeps a draw from level 0. @param {number} [leastLod] */
export const lodField = (leastLod = 0) => (leastLod > 0 ? { leastLod } : {});

/** @param {string} bound @param {import("../profiles/engine/types.js").Dimension} described */
export function requireDimension(bound, described) {
  const name = bound === "2d-array" ? "array" : bound;
  if (name !== described)
    throw new Unfollowed(`the draw bound a texture of dimension "${name}", not "${described}"`);
}

/**
 * The first levels, less those that a mip filter cannot reach. A sampler that stays at level 0 shows in `minFilter`.
 * @param {number[][]} sizes @param {number} levels @param {number} maxLod
 */
export function levelsToRead(sizes, levels, maxLod) {
  if (!sizes.length) throw new Error("the draw's texture has no level to read");
  if (texelsIn(sizes[0]) > MAX_TEXELS)
    throw new Unfollowed(`cannot read back storage of ${sizes[0].join("×")}`);
  return sizes.slice(0, maxLod < 0.5 ? levels : Math.min(levels, Math.ceil(maxLod) + 1));
}

/** Waits for each member that is a promise. @param {Record<string, unknown>} members */
export async function allOf(members) {
  const values = await Promise.all(Object.values(members));
  return Object.fromEntries(Object.keys(members).map((name, at) => [name, values[at]]));
}

/** @param {string} noun @param {number[]} size @param {number} width @param {number} height */
export function requireFrameSize(noun, size, width, height) {
  if (size[0] !== width || size[1] !== height)
    throw new Unfollowed(`show() gave a ${noun} of ${size[0]}×${size[1]} for a frame of ${width}×${height}`);
}
