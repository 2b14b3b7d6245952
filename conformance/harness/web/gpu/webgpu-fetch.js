/** Fetches a WebGPU device's texels and bytes into one buffer, which is mapped only when the answers are needed. */

import { MAX_TEXELS, TEXEL_BYTES, texelsIn } from "./read-back.js";
import { BUFFER_ROW_BYTES, packed } from "../rows.js";
import { toHex } from "../steps.js";

/** @import { Scalar } from "../profiles/engine/types.js" */
/** @import { Data } from "../rows.js" */
/** @typedef {[offset: number, size: number]} Part Of the arena. */

export const COPY_ALIGNMENT = 4;
/** The most that a device may ask of a storage binding's offset, and what a copy asks of its rows. */
const BINDING_ALIGNMENT = 256;
const ARENA_BYTES = 256 << 10;
const SCALARS = { float: "f32", uint: "u32", sint: "i32" };
const PIXEL_FORMAT = "rgba8unorm";
/** SwiftShader decodes these only for a draw, which takes three times as long as a dispatch to compile. */
const COMPRESSED = /^(bc|etc2|eac|astc)/;

/** Each invocation fetches a run of texels. A software driver has four lanes. */
const [RUN, LANES] = [256, 4];

/** @param {boolean} is3d @param {Scalar} scalar */
const fetchShader = (is3d, scalar) => `
@group(0) @binding(0) var map: texture_${is3d ? "3d" : "2d_array"}<${SCALARS[scalar]}>;
@group(0) @binding(1) var<storage, read_write> values: array<vec4<${SCALARS[scalar]}>>;
fn fetch(run: u32) {
  let size = textureDimensions(map);
  for (var index = run * ${RUN}; index < min((run + 1) * ${RUN}, arrayLength(&values)); index++) {
    let at = vec3u(index % size.x, index / size.x % size.y, index / size.x / size.y);
    values[index] = textureLoad(map, ${is3d ? "at" : "at.xy, at.z"}, 0);
  }
}
struct Point { @builtin(position) position: vec4f, @location(0) @interpolate(flat, either) run: u32 }
@compute @workgroup_size(${LANES}) fn dispatched(@builtin(global_invocation_id) id: vec3u) { fetch(id.x); }
@vertex fn point(@builtin(vertex_index) run: u32) -> Point { return Point(vec4f(0, 0, 0, 1), run); }
@fragment fn drawn(at: Point) -> @location(0) vec4f { fetch(at.run); return vec4f(); }`;

/** Samples a texture at each probe's (u, v, level of detail). */
const PROBE_SHADER = `
@group(0) @binding(0) var map: texture_2d<f32>;
@group(0) @binding(1) var state: sampler;
@group(0) @binding(2) var<storage> probes: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> colors: array<u32>;

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let probe = probes[id.x];
  colors[id.x] = pack4x8unorm(textureSampleLevel(map, state, probe.xy, probe.z));
}`;

/** @param {GPUTexture} texture @param {number} level */
export const levelSize = ({ width, height }, level) => [width >> level || 1, height >> level || 1];

/** @param {number} size @param {number} unit */
const roundUp = (size, unit) => Math.ceil(size / unit) * unit;

export class GpuFetcher {
  /** @type {Map<string, [GPURenderPipeline | GPUComputePipeline, GPUBindGroupLayout]>} */
  #pipelines = new Map();
  /** @type {GPUBuffer | undefined} */
  #arena;
  #used = 0;
  /** What the arena will hold once it is downloaded. @type {PromiseWithResolvers<Uint8Array>} */
  #contents = Promise.withResolvers();
  /** @type {GPUTextureView | undefined} */
  #pixel;
  /** @type {GPUComputePipeline | undefined} */
  #probePipeline;

  /** @param {GPUDevice} device */
  constructor(device) {
    this.device = device;
  }

  /**
   * @param {GPUTexture} texture @param {GPUTextureViewDescriptor & {baseMipLevel: number}} shown
   * @param {Scalar} scalar @param {number[][]} sizes
   * @returns {Promise<Data[]>} The values of each level.
   */
  fetchTexels(texture, shown, scalar, sizes) {
    const [{ device }, is3d, isDrawn] = [this, shown.dimension === "3d", COMPRESSED.test(texture.format)];
    const [pipeline, layout] = this.#pipeline(is3d, scalar, isDrawn);
    const [buffer, parts] = this.#reserve(sizes.map((size) => texelsIn(size) * TEXEL_BYTES));
    const encoder = device.createCommandEncoder();
    const pass = isDrawn ? this.#beginRenderPass(encoder) : encoder.beginComputePass();
    if ("draw" in pass) pass.setPipeline(/** @type {GPURenderPipeline} */ (pipeline));
    else pass.setPipeline(/** @type {GPUComputePipeline} */ (pipeline));
    for (const [step, [offset, size]] of parts.entries()) {
      const level = texture.createView({
        ...shown,
        dimension: is3d ? "3d" : "2d-array",
        baseMipLevel: shown.baseMipLevel + step,
        mipLevelCount: 1,
        usage: GPUTextureUsage.TEXTURE_BINDING,
      });
      const entries = [level, { buffer, offset, size }].map((resource, binding) => ({ binding, resource }));
      pass.setBindGroup(0, device.createBindGroup({ layout, entries }));
      const runs = Math.ceil(size / TEXEL_BYTES / RUN);
      if ("draw" in pass) pass.draw(runs);
      else pass.dispatchWorkgroups(Math.ceil(runs / LANES));
    }
    pass.end();
    device.queue.submit([encoder.finish()]);
    return dataOf(
      this.#contents.promise,
      parts,
      sizes.map(([width]) => width * TEXEL_BYTES),
    );
  }

  /** @param {{buffer: GPUBuffer, offset: number, size: number}[]} ranges @returns {Promise<Data[]>} */
  fetchBytes(ranges) {
    const leads = ranges.map(({ offset }) => offset % COPY_ALIGNMENT);
    const [arena, copies] = this.#reserve(
      ranges.map(({ size }, at) => roundUp(leads[at] + size, COPY_ALIGNMENT)),
    );
    const encoder = this.device.createCommandEncoder();
    ranges.forEach(({ buffer, offset }, at) =>
      encoder.copyBufferToBuffer(buffer, offset - leads[at], arena, ...copies[at]),
    );
    this.device.queue.submit([encoder.finish()]);
    return dataOf(
      this.#contents.promise,
      copies.map(([start], at) => [start + leads[at], ranges[at].size]),
      copies.map(() => BUFFER_ROW_BYTES),
    );
  }

  /** Each as RGBA8, with no sRGB decoded. @param {{texture: GPUTexture, mipLevel: number}[]} images */
  copy(images) {
    return images.length ? this.pixels(images).then((all) => all.map(toHex)) : [];
  }

  /** The same as bytes. @param {{texture: GPUTexture, mipLevel: number}[]} images */
  pixels(images) {
    const layouts = images.map(({ texture, mipLevel }) => {
      const [width, height] = levelSize(texture, mipLevel);
      if (!/^(rgba|bgra)8unorm/.test(texture.format) || width * height > MAX_TEXELS)
        throw new Error(`cannot read back ${texture.format} storage of ${width}×${height}`);
      const bytesPerRow = roundUp(4 * width, BINDING_ALIGNMENT);
      return { width, height, bytesPerRow, isBgra: texture.format.startsWith("bgra") };
    });
    const [buffer, parts] = this.#reserve(layouts.map(({ height, bytesPerRow }) => height * bytesPerRow));
    const encoder = this.device.createCommandEncoder();
    layouts.forEach(({ width, height, bytesPerRow }, at) =>
      encoder.copyTextureToBuffer(images[at], { buffer, offset: parts[at][0], bytesPerRow }, [width, height]),
    );
    this.device.queue.submit([encoder.finish()]);
    return imagesOf(this.#contents.promise, parts, layouts);
  }

  /** RGBA8 for each probe. @param {GPUTextureView} view @param {GPUSampler} sampler @param {number[][]} probes */
  sample(view, sampler, probes) {
    const { device } = this;
    const module = () => device.createShaderModule({ code: PROBE_SHADER });
    const pipeline = (this.#probePipeline ??= device.createComputePipeline({
      layout: "auto",
      compute: { module: module() },
    }));
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
    const inputs = device.createBuffer({ size: 16 * probes.length, usage });
    device.queue.writeBuffer(inputs, 0, new Float32Array(probes.flatMap((probe) => [...probe, 0])));
    const [buffer, [[offset, size]]] = this.#reserve([4 * probes.length]);
    const resources = [view, sampler, { buffer: inputs }, { buffer, offset, size }];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(probes.length);
    pass.end();
    device.queue.submit([encoder.finish()]);
    return this.#contents.promise.then((bytes) => toHex(bytes.subarray(offset, offset + size)));
  }

  /** Sends for all that was fetched so far. */
  download() {
    const [{ device }, size] = [this, this.#used];
    if (!this.#arena || !size) return;
    const staging = device.createBuffer({ size, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(this.#arena, 0, staging, 0, size);
    device.queue.submit([encoder.finish()]);
    this.#contents.resolve(contentsOf(staging));
    [this.#contents, this.#used] = [Promise.withResolvers(), 0];
  }

  /** @param {number[]} sizes @returns {[GPUBuffer, Part[]]} */
  #reserve(sizes) {
    const spans = sizes.map((size) => roundUp(size || 1, BINDING_ALIGNMENT));
    const total = spans.reduce((sum, span) => sum + span);
    if (this.#used + total > (this.#arena?.size ?? 0)) this.download();
    if (!this.#arena || total > this.#arena.size) {
      const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
      this.#arena?.destroy();
      this.#arena = this.device.createBuffer({
        size: Math.max(total, ARENA_BYTES),
        usage: STORAGE | COPY_SRC | COPY_DST,
      });
    }
    return [this.#arena, spans.map((span, at) => [(this.#used += span) - span, sizes[at]])];
  }

  /** @param {GPUCommandEncoder} encoder */
  #beginRenderPass(encoder) {
    const usage = GPUTextureUsage.RENDER_ATTACHMENT;
    this.#pixel ??= this.device.createTexture({ size: [1, 1], format: PIXEL_FORMAT, usage }).createView();
    return encoder.beginRenderPass({
      colorAttachments: [{ view: this.#pixel, loadOp: "clear", storeOp: "discard" }],
    });
  }

  /** @param {boolean} is3d @param {Scalar} scalar @param {boolean} isDrawn */
  #pipeline(is3d, scalar, isDrawn) {
    const [{ device }, key] = [this, `${is3d} ${scalar} ${isDrawn}`];
    let made = this.#pipelines.get(key);
    if (!made) {
      const module = device.createShaderModule({ code: fetchShader(is3d, scalar) });
      const pipeline = isDrawn
        ? device.createRenderPipeline({
            layout: "auto",
            vertex: { module },
            fragment: { module, targets: [{ format: PIXEL_FORMAT }] },
            primitive: { topology: "point-list" },
          })
        : device.createComputePipeline({ layout: "auto", compute: { module } });
      this.#pipelines.set(key, (made = [pipeline, pipeline.getBindGroupLayout(0)]));
    }
    return made;
  }
}

/** @param {GPUBuffer} staging */
async function contentsOf(staging) {
  await staging.mapAsync(GPUMapMode.READ);
  const bytes = new Uint8Array(staging.getMappedRange().slice(0));
  staging.destroy();
  return bytes;
}

/**
 * It has none of the engine's objects in scope, so that it keeps none alive while it waits.
 * @param {Promise<Uint8Array>} contents @param {Part[]} parts @param {number[]} rowBytes Of each part.
 */
async function dataOf(contents, parts, rowBytes) {
  const bytes = await contents;
  return parts.map(([offset, size], at) => packed(bytes.subarray(offset, offset + size), rowBytes[at]));
}

/** @param {Promise<Uint8Array>} contents @param {Part[]} parts @param {Parameters<typeof asRgba>[1][]} layouts */
async function imagesOf(contents, parts, layouts) {
  const bytes = await contents;
  return layouts.map((each, at) => asRgba(bytes.subarray(parts[at][0]), each));
}

/** @param {Uint8Array} rows @param {{width: number, height: number, bytesPerRow: number, isBgra: boolean}} layout */
function asRgba(rows, { width, height, bytesPerRow, isBgra }) {
  const texels = new Uint8Array(4 * width * height);
  for (let row = 0; row < height; row++)
    texels.set(rows.subarray(row * bytesPerRow, row * bytesPerRow + 4 * width), 4 * width * row);
  for (let at = 0; isBgra && at < texels.length; at += 4)
    [texels[at], texels[at + 2]] = [texels[at + 2], texels[at]];
  return texels;
}
