// Babylon.js on WebGPU.

// Without this import first, esbuild evaluates WebGPUEngine before its base class.
import "@babylonjs/core/Engines/AbstractEngine/abstractEngine.dom.js";
// An older DynamicTexture leaves this to the application.
import "@babylonjs/core/Engines/WebGPU/Extensions/engine.dynamicTexture.js";
// So does an older CopyTextureToTexture.
import "@babylonjs/core/ShadersWGSL/postprocess.vertex.js";
import { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";

import { lacking, lackingBefore } from "../lacks.js";
import { KINDS, LACKS, adapt } from "./adapter.js";

export const kinds = [...KINDS, "storage-buffers", "buffer-reads"];
export const lacks = {
  ...LACKS,
  ...lacking(["rgb8unorm", "rgb32float", "rgb565unorm", "rgba4unorm"], "Babylon refuses it on WebGPU"),
  ...lacking(
    ["vertex", "index", "uniform"].map((role) => `${role}-buffers+buffer-reads`),
    "only a StorageBuffer can be read",
  ),
  // Before that, it made its resources again without waiting for the new device, and never drew after a loss.
  ...lackingBefore(WebGPUEngine.Version, "9.32", ["loss", "while-lost", "drawing-while-lost"]),
  "storage-buffers+loss": "a low-level buffer is documented as the application's to restore",
  "cube+supplied-mips": "a RawCubeTexture has levels on WebGPU only if it generates them",
};

/** Babylon takes no device, so it makes its own. */
export async function createWebGPUEngine() {
  const canvas = Object.assign(document.createElement("canvas"), { width: 1, height: 1 });
  const engine = new WebGPUEngine(canvas, { antialias: false, enableAllFeatures: true });
  await engine.initAsync();
  return adapt(engine);
}
