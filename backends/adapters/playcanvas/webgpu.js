/** PlayCanvas on WebGPU. It has no public way to take a device, and recovers only from the loss of its own. */

import { DEVICETYPE_WEBGPU, createGraphicsDevice } from "playcanvas";
import { DEVICE_OPTIONS, KINDS, LACKS, adapterFor } from "./adapter.js";

const UNSUPPORTED = "the engine says that WebGPU does not support it";

export const kinds = KINDS;
export const lacks = { ...LACKS, rgb32float: UNSUPPORTED, rgb565unorm: UNSUPPORTED, rgba4unorm: UNSUPPORTED };

export async function createWebGPUEngine() {
  const canvas = Object.assign(document.createElement("canvas"), { width: 1, height: 1 });
  const device = await createGraphicsDevice(canvas, { ...DEVICE_OPTIONS, deviceTypes: [DEVICETYPE_WEBGPU] });
  if (!device.isWebGPU) throw new Error("PlayCanvas fell back to WebGL");
  return adapterFor(device);
}
