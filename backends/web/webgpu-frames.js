// The frame cache's work on WebGPU.

import { alignedSize } from "./frame-cache.js";
import { COLOR_STRIDE, MATRIX_STRIDE } from "./scene.js";
import { beginPass, createBindGroup, createStorage, perDevice } from "./webgpu-device.js";

/** @import { Draw, FrameDriver, Pass } from "./frame-cache.js" */
/** @import { Atlas, ByteRange } from "./scene.js" */

const PICTURE_FORMAT = "rgba8unorm";
const BC1_BLOCK_SIDE = 4;
const BC1_BLOCK_BYTES = 8;

const meshShader = /* wgsl */ `
override width: f32;

@group(0) @binding(0) var<uniform> sharedColor: vec4f;
@group(0) @binding(1) var<uniform> materialColor: vec4f;
@group(0) @binding(2) var map: texture_2d<f32>;

struct Instance {
  @location(0) color: vec4f,
  @location(1) x: vec4f,
  @location(2) y: vec4f,
  @location(3) z: vec4f,
  @location(4) w: vec4f,
}

struct Corner {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat, either) instanceColor: vec4f,
  @location(1) column: f32,
}

@vertex fn place(@builtin(vertex_index) index: u32, instance: Instance) -> Corner {
  let corner = vec2f(f32((index & 1) * 4), f32(index & 2) - 1);
  let position = mat4x4f(instance.x, instance.y, instance.z, instance.w) * vec4f(corner, 0, 1);
  return Corner(vec4f(2 * position.x / width - 1, position.y, 0, 1), instance.color, corner.x);
}

@fragment fn shade(corner: Corner) -> @location(0) vec4f {
  if (corner.column < 1) { return corner.instanceColor; }
  if (corner.column < 2) { return sharedColor; }
  if (corner.column < 3) { return materialColor; }
  return textureLoad(map, vec2(0), 0);
}`;

/** @type {GPUVertexBufferLayout[]} */
const INSTANCE_LAYOUT = [
  {
    arrayStride: COLOR_STRIDE,
    stepMode: "instance",
    attributes: [{ shaderLocation: 0, offset: 0, format: "unorm8x4" }],
  },
  {
    arrayStride: MATRIX_STRIDE,
    stepMode: "instance",
    attributes: [0, 1, 2, 3].map((column) => ({
      shaderLocation: 1 + column,
      offset: (column * MATRIX_STRIDE) / 4,
      format: "float32x4",
    })),
  },
];

const meshPipeline = perDevice((device, /** @type {number} */ width) => {
  const module = device.createShaderModule({ code: meshShader });
  return device.createRenderPipeline({
    layout: "auto",
    vertex: { module, constants: { width }, buffers: INSTANCE_LAYOUT },
    fragment: { module, targets: [{ format: PICTURE_FORMAT }] },
    primitive: { topology: "triangle-strip" },
  });
});

/** @type {WeakMap<GPUBuffer, {map: GPUTexture, group: GPUBindGroup}>} By a material's uniform buffer. */
const materialGroups = new WeakMap();

/**
 * @param {GPUDevice} device
 * @returns {FrameDriver<GPUBuffer, GPUTexture>}
 */
export function webgpuFrameDriver(device) {
  const { VERTEX, UNIFORM, COPY_DST } = GPUBufferUsage;
  return {
    createVertexBuffer(data) {
      const buffer = device.createBuffer({ size: alignedSize(data.length), usage: VERTEX | COPY_DST });
      writeRange(device, buffer, data, { offset: 0, length: data.length });
      return buffer;
    },
    writeVertexBuffer: (buffer, data, range) => writeRange(device, buffer, data, range),
    createUniformBuffer(color) {
      const buffer = device.createBuffer({ size: color.byteLength, usage: UNIFORM | COPY_DST });
      device.queue.writeBuffer(buffer, 0, color);
      return buffer;
    },
    writeUniformBuffer: (buffer, color) => device.queue.writeBuffer(buffer, 0, color),
    createImage: (width, height) => createStorage(device, 1, PICTURE_FORMAT, width, height),
    copyCanvas(texture, source) {
      device.queue.copyExternalImageToTexture({ source }, { texture }, [texture.width, texture.height]);
    },
    createAtlas: (atlas) => createAtlas(device, atlas),
    submit(passes) {
      const encoder = device.createCommandEncoder();
      for (const pass of passes) encodePass(device, encoder, pass);
      device.queue.submit([encoder.finish()]);
    },
    freeBuffer: (buffer) => buffer.destroy(),
    freeImage: (image) => image.destroy(),
  };
}

/**
 * @param {GPUDevice} device
 * @param {GPUBuffer} buffer
 * @param {Uint8Array} data
 * @param {ByteRange} range Aligned, unless it ends with `data`.
 */
function writeRange(device, buffer, data, { offset, length }) {
  if (length === alignedSize(length)) return device.queue.writeBuffer(buffer, offset, data, offset, length);
  const padded = new Uint8Array(alignedSize(length));
  padded.set(data.subarray(offset, offset + length));
  device.queue.writeBuffer(buffer, offset, padded);
}

/**
 * @param {GPUDevice} device
 * @param {Atlas} atlas
 */
function createAtlas(device, { width, height, data }) {
  const size = [width, height];
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({ size, format: "bc1-rgba-unorm", usage });
  device.queue.writeTexture(
    { texture },
    data,
    { bytesPerRow: (width / BC1_BLOCK_SIDE) * BC1_BLOCK_BYTES },
    size,
  );
  return texture;
}

/**
 * @param {GPUDevice} device
 * @param {GPUCommandEncoder} encoder
 * @param {Pass<GPUBuffer, GPUTexture>} pass
 */
function encodePass(device, encoder, { image, width, height, draws }) {
  // The width is compiled into the pipeline, so a few powers of two serve targets of every width.
  const viewportWidth = 2 ** Math.ceil(Math.log2(width));
  const pipeline = meshPipeline(device, viewportWidth);
  const pass = beginPass(encoder, image.createView(), pipeline);
  pass.setViewport(0, 0, viewportWidth, height, 0, 1);
  for (const draw of draws) {
    pass.setBindGroup(0, materialGroup(device, pipeline, draw));
    pass.setVertexBuffer(0, draw.colors);
    pass.setVertexBuffer(1, draw.matrices);
    pass.draw(4, draw.count);
  }
  pass.end();
}

/**
 * A material belongs to one scene, so of all that its group refers to only the map can be replaced.
 * @param {GPUDevice} device
 * @param {GPURenderPipeline} pipeline
 * @param {Draw<GPUBuffer, GPUTexture>} draw
 */
function materialGroup(device, pipeline, { shared, material, map }) {
  const cached = materialGroups.get(material);
  if (cached?.map === map) return cached.group;
  const group = createBindGroup(device, pipeline, [
    { buffer: shared },
    { buffer: material },
    map.createView(),
  ]);
  materialGroups.set(material, { map, group });
  return group;
}
