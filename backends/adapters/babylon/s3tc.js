// On WebGL, compressed data needs the argument `compression`, which among the texture classes only the cube's has.

import { Constants } from "@babylonjs/core/Engines/constants.js";
import { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { RawCubeTexture } from "@babylonjs/core/Materials/Textures/rawCubeTexture.js";

import { samplingMode } from "./formats.js";

/** @import { AbstractEngine, InternalTexture, Scene } from "@babylonjs/core" */
/** @import { TextureDescription, TypedArray } from "gpuconform" */

const { TEXTUREFORMAT_RGBA: FORMAT, TEXTURETYPE_UNSIGNED_BYTE: TYPE } = Constants;

/** Babylon looks these names up in the S3TC extension. @type {Record<string, string>} */
const COMPRESSIONS = {
  "bc1-rgba-unorm": "COMPRESSED_RGBA_S3TC_DXT1_EXT",
  "bc3-rgba-unorm": "COMPRESSED_RGBA_S3TC_DXT5_EXT",
};

/** @param {AbstractEngine} engine @param {TextureDescription} t */
export const compressionOf = (engine, t) => (engine.isWebGPU ? null : (COMPRESSIONS[t.format] ?? null));

/** @param {Scene} scene @param {TextureDescription} t @returns {BaseTexture} */
export function createS3tc(scene, t) {
  const engine = scene.getEngine();
  const { data = null, slices = null } = t.levels[0] ?? {};
  const how = /** @type {const} */ ([false, false, samplingMode(t.sampling), COMPRESSIONS[t.format]]);
  if (t.dimension === "cube") return new RawCubeTexture(scene, slices, t.width, FORMAT, TYPE, ...how);
  const internal =
    t.dimension === "array"
      ? engine.createRawTexture2DArray(data, t.width, t.height, t.layers, FORMAT, ...how, TYPE)
      : engine.createRawTexture(data, t.width, t.height, FORMAT, ...how, TYPE);
  return new BaseTexture(scene, internal);
}

/** Of a 2D or an array texture. @param {InternalTexture} internal @param {TypedArray} data @param {TextureDescription} t */
export function updateS3tc(internal, data, t) {
  const [engine, compression] = [internal.getEngine(), COMPRESSIONS[t.format]];
  if (t.dimension === "array")
    engine.updateRawTexture2DArray(internal, data, FORMAT, false, compression, TYPE);
  else engine.updateRawTexture(internal, data, FORMAT, false, compression, TYPE, false);
}
