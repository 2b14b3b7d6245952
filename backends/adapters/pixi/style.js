// The specification's sampling in pixi's words.

/** @import { SCALE_MODE, TextureStyleOptions, WRAP_MODE } from "pixi.js" */

/**
 * @param {{filter: string, minFilter: string, wrap: readonly string[]}} sampling
 * @param {boolean} hasLevels
 * @returns {TextureStyleOptions}
 */
export function styleOf({ filter, minFilter, wrap }, hasLevels) {
  const [within, between] = /** @type {SCALE_MODE[]} */ (minFilter.split("-mipmap-"));
  const [u, v, w] = /** @type {WRAP_MODE[]} */ (wrap.map((each) => each.replace("mirrored", "mirror")));
  return {
    addressModeU: u,
    addressModeV: v,
    addressModeW: w,
    magFilter: /** @type {SCALE_MODE} */ (filter),
    minFilter: within,
    mipmapFilter: between ?? "nearest",
    // At 0 every sample would count as magnified.
    lodMaxClamp: hasLevels && !between ? 0.25 : undefined,
  };
}
