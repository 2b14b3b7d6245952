/** The engine's names for formats and sampling. */

import * as pc from "playcanvas";

/** @import { Sampling } from "gpuconform" */

/** @type {Record<string, number>} */
export const FORMATS = {
  rgba8unorm: pc.PIXELFORMAT_RGBA8,
  "rgba8unorm-srgb": pc.PIXELFORMAT_SRGBA8,
  r8unorm: pc.PIXELFORMAT_R8,
  rg8unorm: pc.PIXELFORMAT_RG8,
  rgb8unorm: pc.PIXELFORMAT_RGB8,
  rgba8snorm: pc.PIXELFORMAT_RGBA8S,
  r16float: pc.PIXELFORMAT_R16F,
  rgba16float: pc.PIXELFORMAT_RGBA16F,
  r32float: pc.PIXELFORMAT_R32F,
  rg32float: pc.PIXELFORMAT_RG32F,
  rgb32float: pc.PIXELFORMAT_RGB32F,
  rgba32float: pc.PIXELFORMAT_RGBA32F,
  r8uint: pc.PIXELFORMAT_R8U,
  rgba8sint: pc.PIXELFORMAT_RGBA8I,
  rg16uint: pc.PIXELFORMAT_RG16U,
  r16sint: pc.PIXELFORMAT_R16I,
  r32uint: pc.PIXELFORMAT_R32U,
  rgba32sint: pc.PIXELFORMAT_RGBA32I,
  rgb565unorm: pc.PIXELFORMAT_RGB565,
  rgba4unorm: pc.PIXELFORMAT_RGBA4,
  rgb10a2unorm: pc.PIXELFORMAT_RGB10A2,
  rg11b10ufloat: pc.PIXELFORMAT_RG11B10F ?? pc.PIXELFORMAT_111110F,
  rgb9e5ufloat: pc.PIXELFORMAT_RGB9E5,
  "bc1-rgba-unorm": pc.PIXELFORMAT_DXT1,
  "bc3-rgba-unorm": pc.PIXELFORMAT_DXT5,
  "etc2-rgb8unorm": pc.PIXELFORMAT_ETC2_RGB,
  "etc2-rgba8unorm": pc.PIXELFORMAT_ETC2_RGBA,
  "astc-4x4-unorm": pc.PIXELFORMAT_ASTC_4x4,
};

const FILTERS = {
  nearest: {
    none: pc.FILTER_NEAREST,
    nearest: pc.FILTER_NEAREST_MIPMAP_NEAREST,
    linear: pc.FILTER_NEAREST_MIPMAP_LINEAR,
  },
  linear: {
    none: pc.FILTER_LINEAR,
    nearest: pc.FILTER_LINEAR_MIPMAP_NEAREST,
    linear: pc.FILTER_LINEAR_MIPMAP_LINEAR,
  },
};

/** @type {Record<string, number>} */
const ADDRESSES = {
  repeat: pc.ADDRESS_REPEAT,
  "clamp-to-edge": pc.ADDRESS_CLAMP_TO_EDGE,
  "mirrored-repeat": pc.ADDRESS_MIRRORED_REPEAT,
};

/** They are both options and properties of a texture. @param {Sampling} sampling */
export function samplingOptions({ mag, min, mip, wrap }) {
  const [addressU, addressV, addressW] = wrap.map((name) => ADDRESSES[name]);
  return { magFilter: FILTERS[mag].none, minFilter: FILTERS[min][mip], addressU, addressV, addressW };
}
