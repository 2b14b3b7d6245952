/** luma.gl on WebGPU. It cannot attach to a device, so it opens its own. */

import { luma } from "@luma.gl/core";
import { webgpuAdapter } from "@luma.gl/webgpu";
import { KINDS, LACKS, adapterFor } from "./adapter.js";
import { WEBGL_FORMATS } from "./textures.js";

export const kinds = [...KINDS, "storage-buffers", "multisampled-targets"];
export const lacks = {
  ...LACKS,
  ...Object.fromEntries(WEBGL_FORMATS.map((format) => [format, "it is named as for WebGL only"])),
};

export async function createWebGPUEngine() {
  // Only this level asks for all the features, such as compressed formats.
  return adapterFor(
    await luma.createDevice({ type: "webgpu", adapters: [webgpuAdapter], featureLevel: "max" }),
  );
}
