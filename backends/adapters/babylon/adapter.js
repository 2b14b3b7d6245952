// What Babylon's two engines have in common.

import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";

import { lacking } from "../lacks.js";
import { buffers } from "./buffers.js";
import { FORMATS } from "./formats.js";
import { meshes } from "./meshes.js";
import { Picture, STYLES } from "./picture.js";
import { Stage } from "./stage.js";
import { textures } from "./textures.js";

/** @import { AbstractEngine } from "@babylonjs/core" */
/** @import { Adapter } from "gpuconform" */

Logger.LogLevels = Logger.ErrorLogLevel;

export const KINDS = [
  ...Object.keys(FORMATS).filter((format) => format !== "rgba8unorm"),
  ...["array", "cube", "3d", "wrap-per-axis", "sampling-changes", "supplied-mips", "generated-mips"],
  ...["views", "canvas", "bitmap", "image", "flip-images", "flip-arrays", "premultiply-images"],
  ...["shared-sources", "late-data", "vertex-buffers", "index-buffers", "uniform-buffers", "render-targets"],
  ...["redefinition", "loss", "while-lost"],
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
  ...lacking(
    [
      "bc1-rgba-unorm",
      "bc3-rgba-unorm",
      "etc2-rgb8unorm",
      "etc2-rgba8unorm",
      "astc-4x4-unorm",
      "astc-8x5-unorm",
    ],
    "raw textures are documented for uncompressed data, and compressed ones are loaded from files",
  ),
  ...lacking(
    ["array", "cube", "3d", "canvas"].map((kind) => `${kind}+rgba8unorm-srgb`),
    "only RawTexture and Texture take useSRGBBuffer",
  ),
  "3d+supplied-mips": "RawTexture3D takes level 0 only",
  "image+premultiply-images": "only DynamicTexture premultiplies",
  "premultiply-arrays": "only DynamicTexture premultiplies",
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
      restored = new Promise((resolve) => engine.onContextRestoredObservable.addOnce(resolve));
    },
    restore: async () => void (await restored),
    close: () => engine.dispose(),
  };
}

/** @param {Stage} stage @returns {Adapter["target"]} */
const targets = (stage) => ({
  create: ({ width, height }) => new RenderTargetTexture("target", { width, height }, stage.scene),
  redefine: (target, { width, height }) => target.resize({ width, height }),
  fill(target, texture) {
    target.renderList = [stage.triangleWith(texture, stage.shaders.copy)];
    return stage.draw(target.renderList[0], target);
  },
  draw: (target) => stage.draw(stage.triangleWith(target, stage.shaders.texture("2d", "f32"))),
  dispose: (target) => target.dispose(),
});
