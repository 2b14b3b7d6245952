// Babylon.js on WebGL 2.

import { Engine } from "@babylonjs/core/Engines/engine.js";

import { lacking } from "../lacks.js";
import { KINDS, LACKS, adapt } from "./adapter.js";

export const kinds = KINDS;
export const lacks = {
  ...LACKS,
  ...lacking(
    ["etc2-rgb8unorm", "etc2-rgba8unorm", "astc-4x4-unorm", "astc-8x5-unorm"],
    "on WebGL, a raw texture's compression can name only an S3TC format",
  ),
  ...lacking(
    ["bc1-rgba-unorm+supplied-mips", "bc3-rgba-unorm+supplied-mips"],
    "on WebGL, updateMipLevel takes no compressed data",
  ),
  "storage-buffers": "WebGL has none",
  "buffer-reads": "only a StorageBuffer can be read",
};

// An older release uses sRGB storage only if it is told to.
const OPTIONS = { forceSRGBBufferSupportState: true };

/** Babylon recovers from a loss only if it is given the canvas, not the context. @param {WebGL2RenderingContext} gl */
export const createWebGLEngine = (gl) => adapt(new Engine(gl.canvas, false, OPTIONS));
