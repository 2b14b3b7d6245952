/** luma.gl on WebGL2. A device leaves its hooks on its context, so each engine opens a new one. */

import { luma } from "@luma.gl/core";
import { webgl2Adapter } from "@luma.gl/webgl";
import { KINDS, LACKS, adapterFor } from "./adapter.js";

export const kinds = KINDS;
export const lacks = {
  ...LACKS,
  "storage-buffers": "WebGL has none",
  "multisampled-targets": "resolveTargets is documented as for WebGPU only",
};

export async function createWebGLEngine() {
  const canvas = Object.assign(document.createElement("canvas"), { width: 1, height: 1 });
  const device = await luma.createDevice({
    type: "webgl",
    adapters: [webgl2Adapter],
    createCanvasContext: { canvas, autoResize: false },
    webgl: { antialias: false },
  });
  const adapter = adapterFor(device);
  return {
    ...adapter,
    close() {
      adapter.close();
      // Device.destroy is documented to leave a WebGL context to the collector. This releases it at once.
      device.loseDevice();
    },
  };
}
