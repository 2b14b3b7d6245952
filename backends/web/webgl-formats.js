// Each format in WebGL2's words.

import { perContext } from "./webgl-context.js";

/** @import { Format } from "./formats.js" */
/** @typedef {new (buffer: any, byteOffset: number, length: number) => ArrayBufferView} ArrayClass */

/**
 * @typedef {object} WebGLFormat
 * @property {number} internalFormat
 * @property {number} format
 * @property {number} type
 * @property {ArrayClass & {BYTES_PER_ELEMENT: number}} View The one class of array that WebGL takes for `type`.
 */

const EXTENSIONS = [
  // Generating levels needs a format that can be filtered and rendered to.
  "EXT_color_buffer_float",
  "OES_texture_float_linear",
  "WEBGL_compressed_texture_s3tc",
  "WEBGL_compressed_texture_etc",
  "WEBGL_compressed_texture_astc",
];

/** Also enables the extensions that the formats need. */
export const webglFormats = perContext((gl) => {
  for (const name of EXTENSIONS) gl.getExtension(name);
  /** @type {(internalFormat: number, format: number, type: number, View: WebGLFormat["View"]) => WebGLFormat} */
  const texels = (internalFormat, format, type, View) => ({ internalFormat, format, type, View });
  const blocks = (/** @type {number} */ format) => texels(format, format, gl.NONE, Uint8Array);
  /** @type {Record<Format, WebGLFormat>} */
  const formats = {
    rgba8unorm: texels(gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array),
    "rgba8unorm-srgb": texels(gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array),
    r8unorm: texels(gl.R8, gl.RED, gl.UNSIGNED_BYTE, Uint8Array),
    rg8unorm: texels(gl.RG8, gl.RG, gl.UNSIGNED_BYTE, Uint8Array),
    rgb8unorm: texels(gl.RGB8, gl.RGB, gl.UNSIGNED_BYTE, Uint8Array),
    rgba8snorm: texels(gl.RGBA8_SNORM, gl.RGBA, gl.BYTE, Int8Array),
    r16float: texels(gl.R16F, gl.RED, gl.HALF_FLOAT, Uint16Array),
    rgba16float: texels(gl.RGBA16F, gl.RGBA, gl.HALF_FLOAT, Uint16Array),
    r32float: texels(gl.R32F, gl.RED, gl.FLOAT, Float32Array),
    rg32float: texels(gl.RG32F, gl.RG, gl.FLOAT, Float32Array),
    rgb32float: texels(gl.RGB32F, gl.RGB, gl.FLOAT, Float32Array),
    rgba32float: texels(gl.RGBA32F, gl.RGBA, gl.FLOAT, Float32Array),
    r8uint: texels(gl.R8UI, gl.RED_INTEGER, gl.UNSIGNED_BYTE, Uint8Array),
    rgba8sint: texels(gl.RGBA8I, gl.RGBA_INTEGER, gl.BYTE, Int8Array),
    rg16uint: texels(gl.RG16UI, gl.RG_INTEGER, gl.UNSIGNED_SHORT, Uint16Array),
    r16sint: texels(gl.R16I, gl.RED_INTEGER, gl.SHORT, Int16Array),
    r32uint: texels(gl.R32UI, gl.RED_INTEGER, gl.UNSIGNED_INT, Uint32Array),
    rgba32sint: texels(gl.RGBA32I, gl.RGBA_INTEGER, gl.INT, Int32Array),
    rgb565unorm: texels(gl.RGB565, gl.RGB, gl.UNSIGNED_SHORT_5_6_5, Uint16Array),
    rgba4unorm: texels(gl.RGBA4, gl.RGBA, gl.UNSIGNED_SHORT_4_4_4_4, Uint16Array),
    rgb10a2unorm: texels(gl.RGB10_A2, gl.RGBA, gl.UNSIGNED_INT_2_10_10_10_REV, Uint32Array),
    rg11b10ufloat: texels(gl.R11F_G11F_B10F, gl.RGB, gl.UNSIGNED_INT_10F_11F_11F_REV, Uint32Array),
    rgb9e5ufloat: texels(gl.RGB9_E5, gl.RGB, gl.UNSIGNED_INT_5_9_9_9_REV, Uint32Array),
    "bc1-rgba-unorm": blocks(0x83f1),
    "bc3-rgba-unorm": blocks(0x83f3),
    "etc2-rgb8unorm": blocks(0x9274),
    "etc2-rgba8unorm": blocks(0x9278),
    "astc-4x4-unorm": blocks(0x93b0),
    "astc-8x5-unorm": blocks(0x93b5),
  };
  return formats;
});
