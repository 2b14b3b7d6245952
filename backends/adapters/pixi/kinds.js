// What both of pixi's renderers have, and what they lack.

import { VERSION } from "pixi.js";

import { lacking, lackingBefore } from "../lacks.js";

const INTEGERS = ["r8uint", "rgba8sint", "rg16uint", "r16sint", "r32uint", "rgba32sint"];
const COMPRESSED = [
  ...["bc1-rgba-unorm", "bc3-rgba-unorm", "etc2-rgb8unorm", "etc2-rgba8unorm"],
  ...["astc-4x4-unorm", "astc-8x5-unorm"],
];

export const kinds = [
  ...["array", "cube", "3d", "supplied-mips", "generated-mips", "wrap-per-axis", "sampling-changes"],
  ...["r8unorm", "rg8unorm", "rgba8snorm", "rgba8unorm-srgb"],
  ...["rgb10a2unorm", "rg11b10ufloat", "rgb9e5ufloat"],
  ...["r16float", "rgba16float", "r32float", "rg32float", "rgba32float"],
  ...INTEGERS,
  ...COMPRESSED,
  ...["views", "canvas", "bitmap", "image", "video-frame", "shared-sources", "late-data"],
  ...["premultiply-images", "premultiply-arrays"],
  ...["vertex-buffers", "index-buffers", "uniform-buffers", "render-targets"],
  ...["float-targets", "depth-targets", "multisampled-targets"],
  ...["target-copies", "texture-reads", "target-reads"],
  ...["redefinition", "loss", "while-lost", "drawing-while-lost", "collectable"],
  ...["translucent-sprites", "scaled-sprites", "tiled-sprites", "render-layers"],
  ...["meshes", "byte-colors", "instances"],
];

export const lacks = {
  ...lacking(["rgb8unorm", "rgb32float", "rgb565unorm", "rgba4unorm"], "pixi has only WebGPU's formats"),
  ...lacking(["flip-images", "flip-arrays"], "a TextureSource cannot be flipped on upload"),
  ...lacking(
    ["3d+supplied-mips", "array+supplied-mips", ...COMPRESSED.map((format) => `array+${format}`)],
    "a CompressedSource has one layer",
  ),
  ...lacking(
    COMPRESSED.map((format) => `late-data+${format}`),
    "a CompressedSource is made with its data",
  ),
  "texture-copies": "copyToTexture copies only from what the renderer has drawn into",
  "buffer-reads": "pixi has no call that reads a Buffer back",
  ...lackingBefore(VERSION, "8.16", ["cube"]),
  ...lackingBefore(VERSION, "8.22", ["array", "3d", ...INTEGERS]),
};
