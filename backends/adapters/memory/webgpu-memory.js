// The `webgpu-memory` target.

import { getWebGPUMemoryUsage } from "webgpu-memory";

import { meteredTexture } from "./metered.js";

export { lacks } from "./metered.js";

const device = await (await navigator.gpu?.requestAdapter())?.requestDevice();
if (!device) throw new Error("this Chromium gives no WebGPU adapter");

export const textureMemoryBytes = () => getWebGPUMemoryUsage(device).memory.texture ?? 0;
export const liveTextureCount = () => getWebGPUMemoryUsage(device).resources.texture ?? 0;

export const Texture = meteredTexture({
  bytes: textureMemoryBytes,
  allocate({ width, height, mipmaps }) {
    const texture = device.createTexture({
      size: [width, height],
      mipLevelCount: mipmaps ? 32 - Math.clz32(Math.max(width, height)) : 1,
      format: "rgba8unorm",
      usage: GPUTextureUsage.TEXTURE_BINDING,
    });
    return () => texture.destroy();
  },
});
