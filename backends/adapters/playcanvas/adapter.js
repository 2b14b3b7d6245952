/** PlayCanvas as an engine, on either API. */

import { Texture } from "playcanvas";
import { lackingConstants } from "../lacks.js";
import { buffers } from "./buffers.js";
import { FORMATS } from "./constants.js";
import { meshes } from "./meshes.js";
import { Picture, STYLES } from "./picture.js";
import { Stage } from "./stage.js";
import { targets } from "./targets.js";
import { textures } from "./textures.js";

/** @import { Adapter } from "gpuconform" */
/** @import { GraphicsDevice } from "playcanvas" */

export const DEVICE_OPTIONS = { antialias: false, depth: false, stencil: false, xrCompatible: false };

export const KINDS = [
  ...Object.keys(FORMATS).filter((format) => format !== "rgba8unorm"),
  ...["array", "cube", "3d", "wrap-per-axis", "sampling-changes", "supplied-mips", "generated-mips"],
  ...["views", "canvas", "bitmap", "image", "flip-images", "premultiply-images", "premultiply-arrays"],
  ...["shared-sources", "late-data", "vertex-buffers", "index-buffers", "render-targets"],
  ...["float-targets", "depth-targets", "multisampled-targets"],
  ...["texture-copies", "target-copies", "texture-reads", "target-reads"],
  ...["redefinition", "loss", "while-lost", "collectable"],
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

export const LACKS = {
  "astc-8x5-unorm": "the only ASTC block is 4x4",
  "video-frame": "a video is given as an element",
  "flip-arrays": "flipY is documented not to affect raw pixel data",
  "uniform-buffers": "UniformBuffer is not public",
  "multisampled-targets+target-copies": "RenderTarget.copy is documented to need equal numbers of samples",
  "drawing-while-lost": "its loop pauses during a loss, and the application is to stop its own GPU work",
  ...("copy" in Texture.prototype ? {} : { "texture-copies": "this release has no Texture.copy" }),
  ...lackingConstants(FORMATS),
};

/** @param {GraphicsDevice} device @returns {Adapter} */
export function adapterFor(device) {
  const stage = new Stage(device);
  /** @type {Promise<unknown> | undefined} */
  let restored;
  /** @type {Picture | undefined} */
  let picture;
  device.on("devicelost", () => {
    restored = new Promise((resolve, reject) => {
      device.once("devicerestored", resolve);
      device.once("devicerestorefailed", reject);
    });
  });
  return {
    texture: textures(stage),
    buffer: buffers(stage),
    target: targets(stage),
    mesh: meshes(device),
    styles: STYLES,
    show: (frame) => (picture ??= new Picture(stage)).show(frame),
    restore: async () => void (await restored),
    close: () => stage.close(),
  };
}
