/** PlayCanvas on WebGL2. */

import { WebglGraphicsDevice } from "playcanvas";
import { DEVICE_OPTIONS, KINDS, LACKS, adapterFor } from "./adapter.js";

/** @import { Adapter } from "gpuconform" */

export const kinds = KINDS;
export const lacks = {
  ...LACKS,
  "storage-buffers": "StorageBuffer is documented as for WebGPU only",
  "buffer-reads": "only a StorageBuffer can be read from the GPU",
  rg32float: "it is documented as for WebGPU only",
  "bc1-rgba-unorm": "its DXT1 is the variant with no alpha",
};

/** @param {WebGL2RenderingContext} gl @returns {Adapter} */
export function createWebGLEngine(gl) {
  const canvas = /** @type {HTMLCanvasElement} */ (gl.canvas);
  const adapter = adapterFor(new WebglGraphicsDevice(canvas, { ...DEVICE_OPTIONS, gl }));
  return {
    ...adapter,
    close() {
      adapter.close();
      // AppBase.destroy is documented to keep the context, which the page then releases in this way.
      gl.getExtension("WEBGL_lose_context")?.loseContext();
    },
  };
}
