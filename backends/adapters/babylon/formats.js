// The suite's formats and sampling in Babylon's constants.

import { Constants as C } from "@babylonjs/core/Engines/constants.js";

/** @import { Sampling } from "gpuconform" */

/** @type {Record<string, [format: number, type: number]>} */
export const FORMATS = {
  rgba8unorm: [C.TEXTUREFORMAT_RGBA, C.TEXTURETYPE_UNSIGNED_BYTE],
  "rgba8unorm-srgb": [C.TEXTUREFORMAT_RGBA, C.TEXTURETYPE_UNSIGNED_BYTE],
  r8unorm: [C.TEXTUREFORMAT_R, C.TEXTURETYPE_UNSIGNED_BYTE],
  rg8unorm: [C.TEXTUREFORMAT_RG, C.TEXTURETYPE_UNSIGNED_BYTE],
  rgb8unorm: [C.TEXTUREFORMAT_RGB, C.TEXTURETYPE_UNSIGNED_BYTE],
  rgba8snorm: [C.TEXTUREFORMAT_RGBA, C.TEXTURETYPE_BYTE],
  r16float: [C.TEXTUREFORMAT_R, C.TEXTURETYPE_HALF_FLOAT],
  rgba16float: [C.TEXTUREFORMAT_RGBA, C.TEXTURETYPE_HALF_FLOAT],
  r32float: [C.TEXTUREFORMAT_R, C.TEXTURETYPE_FLOAT],
  rg32float: [C.TEXTUREFORMAT_RG, C.TEXTURETYPE_FLOAT],
  rgb32float: [C.TEXTUREFORMAT_RGB, C.TEXTURETYPE_FLOAT],
  rgba32float: [C.TEXTUREFORMAT_RGBA, C.TEXTURETYPE_FLOAT],
  r8uint: [C.TEXTUREFORMAT_R_INTEGER, C.TEXTURETYPE_UNSIGNED_BYTE],
  rgba8sint: [C.TEXTUREFORMAT_RGBA_INTEGER, C.TEXTURETYPE_BYTE],
  rg16uint: [C.TEXTUREFORMAT_RG_INTEGER, C.TEXTURETYPE_UNSIGNED_SHORT],
  r16sint: [C.TEXTUREFORMAT_R_INTEGER, C.TEXTURETYPE_SHORT],
  r32uint: [C.TEXTUREFORMAT_R_INTEGER, C.TEXTURETYPE_UNSIGNED_INTEGER],
  rgba32sint: [C.TEXTUREFORMAT_RGBA_INTEGER, C.TEXTURETYPE_INT],
  rgb565unorm: [C.TEXTUREFORMAT_RGB, C.TEXTURETYPE_UNSIGNED_SHORT_5_6_5],
  rgba4unorm: [C.TEXTUREFORMAT_RGBA, C.TEXTURETYPE_UNSIGNED_SHORT_4_4_4_4],
  rgb10a2unorm: [C.TEXTUREFORMAT_RGBA, C.TEXTURETYPE_UNSIGNED_INT_2_10_10_10_REV],
  rg11b10ufloat: [C.TEXTUREFORMAT_RGB, C.TEXTURETYPE_UNSIGNED_INT_10F_11F_11F_REV],
  rgb9e5ufloat: [C.TEXTUREFORMAT_RGB, C.TEXTURETYPE_UNSIGNED_INT_5_9_9_9_REV],
};

/** @type {Record<string, number>} */
export const WRAPS = {
  "clamp-to-edge": C.TEXTURE_CLAMP_ADDRESSMODE,
  repeat: C.TEXTURE_WRAP_ADDRESSMODE,
  "mirrored-repeat": C.TEXTURE_MIRROR_ADDRESSMODE,
};

/** The constants are named like TEXTURE_LINEAR_NEAREST_MIPLINEAR. @param {Sampling} sampling @returns {number} */
export function samplingMode({ mag, min, mip }) {
  return Reflect.get(C, `texture_${mag}_${min}${mip === "none" ? "" : `_mip${mip}`}`.toUpperCase());
}
