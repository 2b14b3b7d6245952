// The texture cache's work on WebGPU.

import { beginPass, createBindGroup, createStorage, perDevice } from "./webgpu-device.js";

/** @import { Sampling, TextureDriver } from "./texture-cache.js" */

const MAXIMUM_ANISOTROPY = 16;
/** Above 0, so that the min filter still applies, and below 0.5, so that the nearest level is level 0. */
const LEVEL_0_CLAMP = 0.25;

const ADDRESS_MODES = /** @type {const} */ ({
  "clamp-to-edge": "clamp-to-edge",
  repeat: "repeat",
  "mirrored-repeat": "mirror-repeat",
});

const downsampleShader = /* wgsl */ `
@group(0) @binding(0) var larger: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

struct Corner { @builtin(position) position: vec4f, @location(0) uv: vec2f }

@vertex fn cover(@builtin(vertex_index) index: u32) -> Corner {
  let uv = vec2f(f32((index & 1) * 2), f32(index & 2));
  return Corner(vec4f(2 * uv.x - 1, 1 - 2 * uv.y, 0, 1), uv);
}

@fragment fn average(corner: Corner) -> @location(0) vec4f {
  return textureSampleLevel(larger, bilinear, corner.uv, 0);
}`;

const downsampler = perDevice((device, /** @type {GPUTextureFormat} */ format) => {
  const module = device.createShaderModule({ code: downsampleShader });
  const fragment = { module, targets: [{ format }] };
  return {
    pipeline: device.createRenderPipeline({ layout: "auto", vertex: { module }, fragment }),
    bilinear: device.createSampler({ magFilter: "linear", minFilter: "linear" }),
  };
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
 * @param {Sampling} sampling
 * @returns {GPUSamplerDescriptor}
 */
export function samplerDescriptor({ filter, minFilter, wrap, anisotropy }) {
  const [texelFilter, levelFilter] = /** @type {GPUFilterMode[]} */ (minFilter.split("-mipmap-"));
  return {
    magFilter: filter,
    minFilter: texelFilter,
    mipmapFilter: levelFilter ?? "nearest",
    // WebGPU has no filter that ignores the other levels, so a clamp hides them.
    ...(levelFilter === undefined && { lodMaxClamp: LEVEL_0_CLAMP }),
    addressModeU: ADDRESS_MODES[wrap],
    addressModeV: ADDRESS_MODES[wrap],
    maxAnisotropy: Math.min(anisotropy, MAXIMUM_ANISOTROPY),
  };
}

/**
 * Renders each level from the one above it.
 * @param {GPUDevice} device
 * @param {GPUTexture} texture
 */
function generateMips(device, texture) {
  const { pipeline, bilinear } = downsampler(device, texture.format);
  const levelView = (/** @type {number} */ level) =>
    texture.createView({ baseMipLevel: level, mipLevelCount: 1 });
  const encoder = device.createCommandEncoder();
  for (let level = 1; level < texture.mipLevelCount; level += 1) {
    const pass = beginPass(encoder, levelView(level), pipeline);
    pass.setBindGroup(0, createBindGroup(device, pipeline, [levelView(level - 1), bilinear]));
    pass.draw(3);
    pass.end();
  }
  device.queue.submit([encoder.finish()]);
}
