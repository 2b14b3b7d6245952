/** luma.gl as an engine, on either API. */

import { buffers } from "./buffers.js";
import { Stage } from "./stage.js";
import { targets } from "./targets.js";
import { textures } from "./textures.js";

/** @import { Adapter } from "gpuconform" */
/** @import { Device } from "@luma.gl/core" */

const NO_RECOVERY = "after a loss, the application is to make every resource again";

export const KINDS = [
  ...["rgba8unorm-srgb", "r8unorm", "rg8unorm", "rgb8unorm", "rgba8snorm"],
  ...["r16float", "rgba16float", "r32float", "rg32float", "rgb32float", "rgba32float"],
  ...["r8uint", "rgba8sint", "rg16uint", "r16sint", "r32uint", "rgba32sint"],
  ...["rgb565unorm", "rgba4unorm", "rgb10a2unorm", "rg11b10ufloat", "rgb9e5ufloat"],
  ...[
    "bc1-rgba-unorm",
    "bc3-rgba-unorm",
    "etc2-rgb8unorm",
    "etc2-rgba8unorm",
    "astc-4x4-unorm",
    "astc-8x5-unorm",
  ],
  ...["array", "cube", "3d", "wrap-per-axis", "sampling-changes", "supplied-mips", "generated-mips"],
  ...["views", "canvas", "bitmap", "image", "video-frame", "flip-images", "premultiply-images"],
  ...["shared-sources", "late-data", "vertex-buffers", "index-buffers", "uniform-buffers"],
  ...["render-targets", "float-targets", "depth-targets", "texture-copies", "target-copies"],
  ...["texture-reads", "target-reads", "buffer-reads", "redefinition", "collectable"],
];

export const LACKS = {
  "flip-arrays": "writeData has no such option",
  "premultiply-arrays": "writeData has no such option",
  loss: NO_RECOVERY,
  "while-lost": NO_RECOVERY,
  "drawing-while-lost": NO_RECOVERY,
};

/** @param {Device} device @returns {Adapter} */
export function adapterFor(device) {
  const stage = new Stage(device);
  return {
    texture: textures(stage),
    buffer: buffers(stage),
    target: targets(stage),
    close: () => stage.close(),
  };
}
