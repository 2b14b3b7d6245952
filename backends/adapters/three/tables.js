// The specification's words as three's constants.

import * as THREE from "three";

import { lackingConstants } from "../lacks.js";

export const FILTERS = {
  nearest: THREE.NearestFilter,
  linear: THREE.LinearFilter,
  "nearest-mipmap-nearest": THREE.NearestMipmapNearestFilter,
  "nearest-mipmap-linear": THREE.NearestMipmapLinearFilter,
  "linear-mipmap-nearest": THREE.LinearMipmapNearestFilter,
  "linear-mipmap-linear": THREE.LinearMipmapLinearFilter,
};
export const WRAPS = {
  "clamp-to-edge": THREE.ClampToEdgeWrapping,
  repeat: THREE.RepeatWrapping,
  "mirrored-repeat": THREE.MirroredRepeatWrapping,
};

/** A texture's `format` and `type`. @type {Record<string, [number, number]>} */
export const FORMATS = {
  rgba8unorm: [THREE.RGBAFormat, THREE.UnsignedByteType],
  "rgba8unorm-srgb": [THREE.RGBAFormat, THREE.UnsignedByteType],
  r8unorm: [THREE.RedFormat, THREE.UnsignedByteType],
  rg8unorm: [THREE.RGFormat, THREE.UnsignedByteType],
  rgb8unorm: [THREE.RGBFormat, THREE.UnsignedByteType],
  rgba8snorm: [THREE.RGBAFormat, THREE.ByteType],
  r16float: [THREE.RedFormat, THREE.HalfFloatType],
  rgba16float: [THREE.RGBAFormat, THREE.HalfFloatType],
  r32float: [THREE.RedFormat, THREE.FloatType],
  rg32float: [THREE.RGFormat, THREE.FloatType],
  rgb32float: [THREE.RGBFormat, THREE.FloatType],
  rgba32float: [THREE.RGBAFormat, THREE.FloatType],
  r8uint: [THREE.RedIntegerFormat, THREE.UnsignedByteType],
  rgba8sint: [THREE.RGBAIntegerFormat, THREE.ByteType],
  rg16uint: [THREE.RGIntegerFormat, THREE.UnsignedShortType],
  r16sint: [THREE.RedIntegerFormat, THREE.ShortType],
  r32uint: [THREE.RedIntegerFormat, THREE.UnsignedIntType],
  rgba32sint: [THREE.RGBAIntegerFormat, THREE.IntType],
  rgba4unorm: [THREE.RGBAFormat, THREE.UnsignedShort4444Type],
  rg11b10ufloat: [THREE.RGBFormat, THREE.UnsignedInt101111Type],
  rgb9e5ufloat: [THREE.RGBFormat, THREE.UnsignedInt5999Type],
  "bc1-rgba-unorm": [THREE.RGBA_S3TC_DXT1_Format, THREE.UnsignedByteType],
  "bc3-rgba-unorm": [THREE.RGBA_S3TC_DXT5_Format, THREE.UnsignedByteType],
  "etc2-rgb8unorm": [THREE.RGB_ETC2_Format, THREE.UnsignedByteType],
  "etc2-rgba8unorm": [THREE.RGBA_ETC2_EAC_Format, THREE.UnsignedByteType],
  "astc-4x4-unorm": [THREE.RGBA_ASTC_4x4_Format, THREE.UnsignedByteType],
  "astc-8x5-unorm": [THREE.RGBA_ASTC_8x5_Format, THREE.UnsignedByteType],
};

/** Those that both renderers are asked for. Each takes away what it `lacks`. */
export const KINDS = [
  ...Object.keys(FORMATS).filter((format) => format !== "rgba8unorm"),
  ...["array", "cube", "3d", "wrap-per-axis", "sampling-changes", "supplied-mips", "generated-mips"],
  ...["views", "canvas", "bitmap", "image", "shared-sources", "late-data"],
  ...["flip-images", "flip-arrays", "premultiply-images", "premultiply-arrays"],
  ...["vertex-buffers", "index-buffers", "uniform-buffers", "render-targets"],
  ...["float-targets", "depth-targets", "multisampled-targets"],
  ...["texture-copies", "target-copies", "target-reads"],
  ...["redefinition", "loss", "while-lost", "drawing-while-lost", "collectable"],
  ...["translucent-sprites", "scaled-sprites", "tiled-sprites", "render-layers"],
  ...["meshes", "byte-colors", "instances"],
  ...(THREE.VideoFrameTexture ? ["video-frame"] : []),
];

export const LACKS = {
  rgb565unorm: "three has no constant for this type",
  rgb10a2unorm: "three has no constant for this type",
  "texture-reads": "three reads back a render target, and no other texture",
  ...lackingConstants(FORMATS),
};
