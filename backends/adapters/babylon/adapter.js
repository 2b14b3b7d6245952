// What Babylon's two engines have in common.

import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";

import { lacking, lackingConstants } from "../lacks.js";
import { buffers } from "./buffers.js";
import { FORMATS } from "./formats.js";
import { meshes } from "./meshes.js";
import { Picture, STYLES } from "./picture.js";
import { Stage } from "./stage.js";
import { targets } from "./targets.js";
import { textures } from "./textures.js";

/** @import { AbstractEngine } from "@babylonjs/core" */
/** @import { Adapter } from "gpuconform" */

Logger.LogLevels = Logger.ErrorLogLevel;

export const KINDS = [
  ...Object.keys(FORMATS).filter((format) => format !== "rgba8unorm"),
  ...["array", "cube", "3d", "wrap-per-axis", "sampling-changes", "supplied-mips", "generated-mips"],
  ...["views", "canvas", "bitmap", "image", "flip-images", "flip-arrays", "premultiply-images"],
  ...["shared-sources", "late-data", "vertex-buffers", "index-buffers", "uniform-buffers", "render-targets"],
  ...[
    "float-targets",
    "depth-targets",
    "multisampled-targets",
    "target-copies",
    "texture-reads",
    "target-reads",
  ],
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

export const LACKS = {
  ...lackingConstants(FORMATS),
  ...lacking(
    ["array", "cube", "3d", "canvas"].map((kind) => `${kind}+rgba8unorm-srgb`),
    "only RawTexture and Texture take useSRGBBuffer",
  ),
  "3d+supplied-mips": "RawTexture3D takes level 0 only",
  "image+premultiply-images": "only DynamicTexture premultiplies",
  "premultiply-arrays": "only DynamicTexture premultiplies",
  "texture-copies": "CopyTextureToTexture copies only a whole texture, and only into a render target",
  "video-frame": "no texture takes a VideoFrame",
  ...("updateMipLevel" in RawTexture.prototype
    ? {}
    : { "supplied-mips": "this release's RawTexture takes level 0 only" }),
};

/** @param {AbstractEngine} engine @returns {Adapter} */
export function adapt(engine) {
  const stage = new Stage(engine);
  /** @type {Promise<unknown> | undefined} */
  let restored;
  /** @type {Picture | undefined} */
  let picture;
  return {
    texture: textures(stage),
    buffer: buffers(stage),
    target: targets(stage),
    mesh: meshes(stage.scene),
    styles: STYLES,
    show: (frame) => (picture ??= new Picture(stage)).show(frame),
    lost() {
      stage.isLost = true;
      restored = new Promise((resolve) => engine.onContextRestoredObservable.addOnce(resolve));
    },
    async restore() {
      await restored;
      stage.isLost = false;
    },
    close: () => engine.dispose(),
  };
}
