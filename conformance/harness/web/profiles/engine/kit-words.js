/** The specification's formats, filters and wraps in the other words that engines take. */

/** @import { Format, Sampling, TextureDescription } from "gpuconform" */

const TARGETS = {
  "2d": "TEXTURE_2D",
  array: "TEXTURE_2D_ARRAY",
  cube: "TEXTURE_CUBE_MAP",
  "3d": "TEXTURE_3D",
};
/** The internal format, the format and the type. A compressed format's enum belongs to an extension. @type {Record<Format, string | number>} */
const FORMATS = {
  rgba8unorm: "RGBA8 RGBA UNSIGNED_BYTE",
  "rgba8unorm-srgb": "SRGB8_ALPHA8 RGBA UNSIGNED_BYTE",
  r8unorm: "R8 RED UNSIGNED_BYTE",
  rg8unorm: "RG8 RG UNSIGNED_BYTE",
  rgb8unorm: "RGB8 RGB UNSIGNED_BYTE",
  rgba8snorm: "RGBA8_SNORM RGBA BYTE",
  r16float: "R16F RED HALF_FLOAT",
  rgba16float: "RGBA16F RGBA HALF_FLOAT",
  r32float: "R32F RED FLOAT",
  rg32float: "RG32F RG FLOAT",
  rgb32float: "RGB32F RGB FLOAT",
  rgba32float: "RGBA32F RGBA FLOAT",
  r8uint: "R8UI RED_INTEGER UNSIGNED_BYTE",
  rgba8sint: "RGBA8I RGBA_INTEGER BYTE",
  rg16uint: "RG16UI RG_INTEGER UNSIGNED_SHORT",
  r16sint: "R16I RED_INTEGER SHORT",
  r32uint: "R32UI RED_INTEGER UNSIGNED_INT",
  rgba32sint: "RGBA32I RGBA_INTEGER INT",
  rgb565unorm: "RGB565 RGB UNSIGNED_SHORT_5_6_5",
  rgba4unorm: "RGBA4 RGBA UNSIGNED_SHORT_4_4_4_4",
  rgb10a2unorm: "RGB10_A2 RGBA UNSIGNED_INT_2_10_10_10_REV",
  rg11b10ufloat: "R11F_G11F_B10F RGB UNSIGNED_INT_10F_11F_11F_REV",
  rgb9e5ufloat: "RGB9_E5 RGB UNSIGNED_INT_5_9_9_9_REV",
  "bc1-rgba-unorm": 0x83f1,
  "bc3-rgba-unorm": 0x83f3,
  "etc2-rgb8unorm": 0x9274,
  "etc2-rgba8unorm": 0x9278,
  "astc-4x4-unorm": 0x93b0,
  "astc-8x5-unorm": 0x93b5,
};

/** @param {string} word @returns {number} */
const glEnum = (word) => Reflect.get(WebGL2RenderingContext, word.toUpperCase().replaceAll("-", "_"));

/** @param {TextureDescription} texture */
export function glFormat({ dimension, format: name }) {
  const row = FORMATS[name];
  const [internalFormat, format = 0, type = 0] = typeof row === "number" ? [row] : row.split(" ").map(glEnum);
  return { target: glEnum(TARGETS[dimension]), internalFormat, format, type };
}

/** @param {import("./types.js").Sampling} sampling */
export function withFilterWords({ filter, minFilter, wrap }) {
  const [[min, mip = "none"], [wrapS, wrapT, wrapR]] = [minFilter.split("-mipmap-"), wrap.map(glEnum)];
  const gl = { magFilter: glEnum(filter), minFilter: glEnum(minFilter), wrapS, wrapT, wrapR };
  return /** @type {Sampling} */ ({ filter, minFilter, wrap, mag: filter, min, mip, gl });
}
