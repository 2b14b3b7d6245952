// The texture formats of an engine, by WebGPU's names, and the kinds that each API has.

/** @typedef {{width: number, height: number, bytes: number}} Block A compressed block, or one texel. */

const texel = (/** @type {number} */ bytes) => ({ width: 1, height: 1, bytes });

/** @satisfies {Record<string, Block>} */
export const BLOCKS = {
  rgba8unorm: texel(4),
  "rgba8unorm-srgb": texel(4),
  r8unorm: texel(1),
  rg8unorm: texel(2),
  rgb8unorm: texel(3),
  rgba8snorm: texel(4),
  r16float: texel(2),
  rgba16float: texel(8),
  r32float: texel(4),
  rg32float: texel(8),
  rgb32float: texel(12),
  rgba32float: texel(16),
  r8uint: texel(1),
  rgba8sint: texel(4),
  rg16uint: texel(4),
  r16sint: texel(2),
  r32uint: texel(4),
  rgba32sint: texel(16),
  rgb565unorm: texel(2),
  rgba4unorm: texel(2),
  rgb10a2unorm: texel(4),
  rg11b10ufloat: texel(4),
  rgb9e5ufloat: texel(4),
  "bc1-rgba-unorm": { width: 4, height: 4, bytes: 8 },
  "bc3-rgba-unorm": { width: 4, height: 4, bytes: 16 },
  "etc2-rgb8unorm": { width: 4, height: 4, bytes: 8 },
  "etc2-rgba8unorm": { width: 4, height: 4, bytes: 16 },
  "astc-4x4-unorm": { width: 4, height: 4, bytes: 16 },
  "astc-8x5-unorm": { width: 8, height: 5, bytes: 16 },
};

/** @typedef {keyof typeof BLOCKS} Format */

export const isCompressed = (/** @type {Format} */ format) => BLOCKS[format].width > 1;

const WEBGL_ONLY = ["rgb8unorm", "rgb32float", "rgb565unorm", "rgba4unorm"];

const ALL_KINDS = [
  ...["array", "cube", "3d"],
  // Every engine has rgba8unorm, so it is not a kind.
  ...Object.keys(BLOCKS).filter((format) => format !== "rgba8unorm"),
  ...["wrap-per-axis", "sampling-changes", "supplied-mips", "generated-mips"],
  ...["views", "canvas", "bitmap", "image", "video-frame", "shared-sources", "late-data"],
  ...["flip-images", "flip-arrays", "premultiply-images", "premultiply-arrays"],
  ...["vertex-buffers", "index-buffers", "uniform-buffers", "storage-buffers"],
  ...["render-targets", "float-targets", "depth-targets", "multisampled-targets"],
  ...["texture-copies", "target-copies", "texture-reads", "target-reads", "buffer-reads"],
  ...["redefinition", "loss", "while-lost", "drawing-while-lost", "collectable"],
  ...[
    "translucent-sprites",
    "scaled-sprites",
    "tiled-sprites",
    "meshes",
    "byte-colors",
    "instances",
    "render-layers",
  ],
];

export const kinds = {
  webgl: ALL_KINDS.filter((kind) => kind !== "storage-buffers"),
  webgpu: ALL_KINDS.filter((kind) => !WEBGL_ONLY.includes(kind)),
};
