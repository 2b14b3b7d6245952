/** PlayCanvas on WebGPU. It has no public way to take a device, and recovers only from the loss of its own. */

import { DEVICETYPE_WEBGPU, createGraphicsDevice, version } from "playcanvas";
import { lacking, lackingBefore } from "../lacks.js";
import { DEVICE_OPTIONS, KINDS, LACKS, adapterFor } from "./adapter.js";

export const kinds = [...KINDS, "storage-buffers", "buffer-reads"];
export const lacks = {
  ...LACKS,
  ...lacking(["rgb32float", "rgb565unorm", "rgba4unorm"], "the engine says that WebGPU does not support it"),
  ...lacking(
    ["vertex-buffers+buffer-reads", "index-buffers+buffer-reads"],
    "only a StorageBuffer can be read from the GPU",
  ),
  "storage-buffers+loss": "a StorageBuffer is documented to lose its contents",
  // Before that, it told the application nothing of a loss.
  ...lackingBefore(version, "2.19", ["loss", "while-lost"]),
};

export async function createWebGPUEngine() {
  const canvas = Object.assign(document.createElement("canvas"), { width: 1, height: 1 });
  const device = await createGraphicsDevice(canvas, { ...DEVICE_OPTIONS, deviceTypes: [DEVICETYPE_WEBGPU] });
  if (!device.isWebGPU) throw new Error("PlayCanvas fell back to WebGL");
  return adapterFor(device);
}
