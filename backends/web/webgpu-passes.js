// The render passes that fill one WebGPU texture, or one level, from another.

import { beginPass, createBindGroup, perDevice } from "./webgpu-device.js";

const shaders = /* wgsl */ `
@group(0) @binding(0) var plane: texture_2d<f32>;
@group(0) @binding(0) var volume: texture_3d<f32>;
@group(0) @binding(1) var bilinear: sampler;

struct Corner {
  @builtin(position) position: vec4f,
  @location(0) uv: vec2f,
  @location(1) @interpolate(flat) slice: u32,
}

@vertex fn cover(@builtin(vertex_index) index: u32, @builtin(instance_index) slice: u32) -> Corner {
  let uv = vec2f(f32((index & 1) * 2), f32(index & 2));
  return Corner(vec4f(2 * uv.x - 1, 1 - 2 * uv.y, 0, 1), uv, slice);
}

@fragment fn copy(corner: Corner) -> @location(0) vec4f {
  return textureLoad(plane, vec2u(corner.position.xy), 0);
}

@fragment fn halvePlane(corner: Corner) -> @location(0) vec4f {
  return textureSampleLevel(plane, bilinear, corner.uv, 0);
}

@fragment fn halveVolume(corner: Corner) -> @location(0) vec4f {
  let slices = max(1, textureDimensions(volume).z / 2);
  return textureSampleLevel(volume, bilinear, vec3f(corner.uv, (f32(corner.slice) + 0.5) / f32(slices)), 0);
}`;

const shared = perDevice((device) => ({
  module: device.createShaderModule({ code: shaders }),
  bilinear: device.createSampler({ magFilter: "linear", minFilter: "linear" }),
}));

/** Its key is the entry point and the format, and then any number of samples and format of depth. */
const pipelineFor = perDevice((device, /** @type {string} */ key) => {
  const [entryPoint, format, samples = "1", depth] =
    /** @type {[string, GPUTextureFormat, string?, GPUTextureFormat?]} */ (key.split(" "));
  const { module } = shared(device, null);
  return device.createRenderPipeline({
    layout: "auto",
    vertex: { module },
    fragment: { module, entryPoint, targets: [{ format }] },
    multisample: { count: Number(samples) },
    depthStencil: depth ? { format: depth, depthWriteEnabled: true, depthCompare: "less" } : undefined,
  });
});

/**
 * Renders each level from the one above it.
 * @param {GPUDevice} device
 * @param {GPUTexture} texture
 */
export function generateMips(device, texture) {
  const isVolume = texture.dimension === "3d";
  const pipeline = pipelineFor(device, `${isVolume ? "halveVolume" : "halvePlane"} ${texture.format}`);
  const { bilinear } = shared(device, null);
  /** @type {(level: number, layer: number) => GPUTextureView} */
  const viewOf = (level, layer) =>
    texture.createView({
      baseMipLevel: level,
      mipLevelCount: 1,
      ...(!isVolume && { dimension: "2d", baseArrayLayer: layer }),
    });
  const encoder = device.createCommandEncoder();
  for (let level = 1; level < texture.mipLevelCount; level += 1) {
    const layers = Math.max(1, texture.depthOrArrayLayers >> (isVolume ? level : 0));
    for (let layer = 0; layer < layers; layer += 1) {
      const pass = beginPass(encoder, viewOf(level, layer), pipeline, isVolume ? layer : undefined);
      pass.setBindGroup(0, createBindGroup(device, pipeline, [viewOf(level - 1, layer), bilinear]));
      pass.draw(3, 1, 0, layer);
      pass.end();
    }
  }
  device.queue.submit([encoder.finish()]);
}

/**
 * Draws level 0 of a 2D texture into another of its size, texel for texel.
 * @param {GPUDevice} device
 * @param {GPUTexture} source
 * @param {GPUTexture} destination
 * @param {{samples?: GPUTexture, depth?: GPUTexture}} [attachments]
 */
export function copyTexels(device, source, destination, { samples, depth } = {}) {
  const pipeline = pipelineFor(
    device,
    `copy ${destination.format} ${samples?.sampleCount ?? 1} ${depth?.format ?? ""}`,
  );
  const encoder = device.createCommandEncoder();
  const [view, resolveTarget] = [(samples ?? destination).createView(), samples && destination.createView()];
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view, resolveTarget, loadOp: "clear", storeOp: "store" }],
    depthStencilAttachment: depth && {
      view: depth.createView(),
      depthClearValue: 1,
      depthLoadOp: "clear",
      depthStoreOp: "store",
    },
  });
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, createBindGroup(device, pipeline, [source.createView()]));
  pass.draw(3);
  pass.end();
  device.queue.submit([encoder.finish()]);
}
