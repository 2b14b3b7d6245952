// Draws sprites and meshes into a texture of a WebGPU device.

import { placing } from "./engine-mesh.js";
import { createBindGroup, perDevice } from "./webgpu-device.js";

/** @import { Drawn } from "./engine-mesh.js" */

/** The alignment of a uniform buffer's offset. */
const SLOT_BYTES = 256;

const shaders = /* wgsl */ `
struct Placing { scale: vec2f, offset: vec2f, size: vec2f, tiles: f32 }
struct Corner { @builtin(position) position: vec4f, @location(0) value: vec3f }
@group(0) @binding(0) var<uniform> placing: Placing;
@group(0) @binding(1) var map: texture_2d<f32>;
@group(0) @binding(2) var state: sampler;

fn placed(pixel: vec2f) -> vec4f { return vec4f(pixel * placing.scale + placing.offset, 0, 1); }

@vertex fn quadVertex(@builtin(vertex_index) index: u32) -> Corner {
  let corner = vec2f(f32(index & 1), f32(index >> 1));
  return Corner(placed(corner * placing.size), vec3f(corner * placing.tiles, 0));
}
@fragment fn quadFragment(at: Corner) -> @location(0) vec4f { return textureSample(map, state, at.value.xy); }

@vertex fn meshVertex(@location(0) at: vec3f, @location(1) color: vec3f, @location(2) by: vec3f) -> Corner {
  return Corner(placed((at + by).xy), color);
}
@fragment fn meshFragment(at: Corner) -> @location(0) vec4f { return vec4f(at.value, 1); }`;

/** A quad's pipeline goes by the factor of its colour, and a mesh's by the format of its colours. */
const pipelineFor = perDevice((device, /** @type {string} */ shapeAndDetail) => {
  const [[shape, detail], module] = [shapeAndDetail.split(" "), device.createShaderModule({ code: shaders })];
  const formats = /** @type {GPUVertexFormat[]} */ (
    shape === "mesh" ? ["float32x3", detail, "float32x3"] : []
  );
  /** @type {GPUVertexBufferLayout[]} */
  const buffers = formats.map((format, shaderLocation) => ({
    arrayStride: format === "unorm8x4" ? 4 : 12,
    stepMode: shaderLocation === 2 ? "instance" : "vertex",
    attributes: [{ format, offset: 0, shaderLocation }],
  }));
  const over = /** @type {GPUBlendComponent} */ ({ srcFactor: detail, dstFactor: "one-minus-src-alpha" });
  const blend = shape === "quad" && detail ? { color: over, alpha: over } : undefined;
  return device.createRenderPipeline({
    layout: "auto",
    vertex: { module, entryPoint: `${shape}Vertex`, buffers },
    primitive: { topology: shape === "mesh" ? "triangle-list" : "triangle-strip" },
    fragment: { module, entryPoint: `${shape}Fragment`, targets: [{ format: "rgba8unorm", blend }] },
  });
});

/** @param {GPUDevice} device @param {Drawn[]} sprites @param {GPUTexture} texture */
export function paint(device, sprites, texture) {
  const slots = new Float32Array((Math.max(sprites.length, 1) * SLOT_BYTES) / 4);
  sprites.forEach(({ sprite }, at) => slots.set(placing(sprite, texture, false), (at * SLOT_BYTES) / 4));
  const buffer = device.createBuffer({
    size: slots.byteLength,
    usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST,
  });
  device.queue.writeBuffer(buffer, 0, slots);
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: [
      { view: texture.createView(), clearValue: [0, 0, 0, 1], loadOp: "clear", storeOp: "store" },
    ],
  });
  sprites.forEach((drawn, at) => {
    const place = { buffer, offset: at * SLOT_BYTES, size: SLOT_BYTES };
    (drawn.sprite.mesh ? drawMesh : drawQuad)(device, pass, drawn, place);
  });
  pass.end();
  device.queue.submit([encoder.finish()]);
  buffer.destroy();
}

/** @param {GPUDevice} device @param {GPURenderPassEncoder} pass @param {Drawn} drawn @param {GPUBufferBinding} place */
function drawQuad(device, pass, { sprite, bound: [{ view, sampler }], isPremultiplied }, place) {
  const factor = isPremultiplied ? "one" : "src-alpha";
  const pipeline = pipelineFor(device, sprite.translucent ? `quad ${factor}` : "quad");
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, createBindGroup(device, pipeline, [place, view, sampler]));
  pass.draw(4);
}

/** @param {GPUDevice} device @param {GPURenderPassEncoder} pass @param {Drawn} drawn @param {GPUBufferBinding} place */
function drawMesh(device, pass, { sprite: { mesh }, bound: [positions, colors, offsets, indices] }, place) {
  const pipeline = pipelineFor(device, `mesh ${mesh.hasByteColors ? "unorm8x4" : "float32x3"}`);
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, createBindGroup(device, pipeline, [place]));
  [positions, colors, offsets].forEach(({ buffer }, slot) => pass.setVertexBuffer(slot, buffer));
  pass.setIndexBuffer(indices.buffer, mesh.hasWideIndices ? "uint32" : "uint16");
  pass.drawIndexed(mesh.indices, mesh.instances);
}
