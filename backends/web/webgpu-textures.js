// The texture cache's work on WebGPU.

import { createStorage } from "./webgpu-device.js";
import { generateMips } from "./webgpu-passes.js";

/** @import { TextureDriver } from "./texture-cache.js" */
/** @import { SamplerState } from "./texture-source.js" */

const MAXIMUM_ANISOTROPY = 16;
/** Above 0, so that the min filter still applies, and below 0.5, so that the nearest level is level 0. */
const LEVEL_0_CLAMP = 0.25;

const ADDRESS_MODES = /** @type {const} */ ({
  "clamp-to-edge": "clamp-to-edge",
  repeat: "repeat",
  "mirrored-repeat": "mirror-repeat",
});

/**
 * @param {GPUDevice} device
 * @returns {TextureDriver<GPUTexture, {texture: GPUTexture, view: GPUTextureView, sampler: GPUSampler}>}
 */
export function webgpuTextureDriver(device) {
  return {
    allocate({ width, height, levels, srgb }) {
      return createStorage(device, levels, srgb ? "rgba8unorm-srgb" : "rgba8unorm", width, height);
    },
    write(texture, { x, y, width, height }, { data, offset, bytesPerRow }) {
      device.queue.writeTexture({ texture, origin: [x, y] }, data, { offset, bytesPerRow }, [width, height]);
    },
    generateMips: (storage) => generateMips(device, storage),
    bind(storage, sampling) {
      const sampler = device.createSampler(samplerDescriptor(sampling));
      return { texture: storage, view: storage.createView(), sampler };
    },
    free: (storage) => storage.destroy(),
    finished: () => device.queue.onSubmittedWorkDone(),
  };
}

/**
 * @param {SamplerState & {anisotropy?: number}} state
 * @returns {GPUSamplerDescriptor}
 */
export function samplerDescriptor({ filter, minFilter, wrap, anisotropy = 1 }) {
  const [u, v = u, w = u] = [wrap].flat();
  const [texelFilter, levelFilter] = /** @type {GPUFilterMode[]} */ (minFilter.split("-mipmap-"));
  return {
    magFilter: filter,
    minFilter: texelFilter,
    mipmapFilter: levelFilter ?? "nearest",
    // WebGPU has no filter that ignores the other levels, so a clamp hides them.
    ...(levelFilter === undefined && { lodMaxClamp: LEVEL_0_CLAMP }),
    addressModeU: ADDRESS_MODES[u],
    addressModeV: ADDRESS_MODES[v],
    addressModeW: ADDRESS_MODES[w],
    maxAnisotropy: Math.min(anisotropy, MAXIMUM_ANISOTROPY),
  };
}
