/** The WebGPU device of an engine. A device has no state, so it serves each program until it is lost. */

import { ownerOf } from "../../observe/web/watch.js";
import { descriptorOf, textureOfView } from "../../observe/web/webgpu-commands.js";
import { openDevice } from "./contexts.js";
import { beginOutage, closeOldHandles, endOutage, ownHandles } from "./engine-own.js";
import { scopeErrorText } from "./engine-watch.js";
import { MAX_BUFFER_BYTES, TEXEL_BYTES, levelsToRead, requireDimension, texelsIn } from "./read-back.js";
import { toHex } from "./steps.js";
import { samplerState } from "./webgpu-gpu.js";

/** @import { Bound, BoundBuffer, Role, Scalar, TextureReads } from "./engine-types.js" */
/** @typedef {{buffer: GPUBuffer, offset: number, size: number}} Range */

/** By how a kind's name starts. */
const FEATURES = {
  bc: "texture-compression-bc",
  etc2: "texture-compression-etc2",
  astc: "texture-compression-astc",
};
const SCALARS = { float: "f32", uint: "u32", sint: "i32" };
const COPY_ALIGNMENT = 4;
const PIXEL_FORMAT = "rgba8unorm";

/**
 * One fragment fetches every texel. A compute shader will not do: SwiftShader decodes compressed blocks only for a draw.
 * @param {boolean} is3d @param {Scalar} scalar
 */
const fetchShader = (is3d, scalar) => `
@group(0) @binding(0) var map: texture_${is3d ? "3d" : "2d_array"}<${SCALARS[scalar]}>;
@group(0) @binding(1) var<storage, read_write> values: array<vec4<${SCALARS[scalar]}>>;
@vertex fn point() -> @builtin(position) vec4f { return vec4f(0, 0, 0, 1); }
@fragment fn fetch() -> @location(0) vec4f {
  let size = textureDimensions(map);
  for (var index = 0u; index < arrayLength(&values); index++) {
    let at = vec3u(index % size.x, index / size.x % size.y, index / size.x / size.y);
    values[index] = textureLoad(map, ${is3d ? "at" : "at.xy, at.z"}, 0);
  }
  return vec4f();
}`;

export class WebGPUHost {
  /** @type {GPUDevice | undefined} */
  #device;
  /** @type {GPUDevice | undefined} */
  #used;
  /** @type {WeakMap<GPUDevice, Map<string, GPURenderPipeline>>} */
  #pipelines = new WeakMap();
  #isLost = false;

  /** The device that the engine is offered. */
  get given() {
    return /** @type {GPUDevice} */ (this.#device);
  }

  /** The one that it uses. */
  get handle() {
    return this.#used ?? this.given;
  }

  /** An engine may go on using a device that is lost. @param {unknown} handle */
  follow(handle) {
    if (handle instanceof GPUDevice && !ownerOf(handle).isLost) this.#used = handle;
  }

  async open() {
    [this.#used, this.#isLost] = [undefined, false];
    if (!this.#device || ownerOf(this.#device).isLost) await this.restore();
    // An earlier program's errors are forgotten.
    else this.takeError();
  }

  /** A queue holds on to every write until it is submitted. */
  close() {
    this.handle.queue.submit([]);
    endOutage();
    closeOldHandles(GPUDevice, (device) => device.destroy());
  }

  /** What the driver would need for a kind, and does not have. @param {string} kind */
  missingFor(kind) {
    const feature = Object.entries(FEATURES).find(([family]) => kind.startsWith(family))?.[1];
    return feature && !this.handle.features.has(feature) ? feature : undefined;
  }

  async lose() {
    this.#isLost = true;
    // An engine that has made no storage yet has not shown which device is its own.
    const devices = this.#used ? [this.#used] : [this.given, ...ownHandles(GPUDevice).slice(-1)];
    beginOutage(devices);
    await Promise.all(devices.map(({ lost }) => lost));
  }

  async restore() {
    this.#used = undefined;
    endOutage();
    if (!this.#device || ownerOf(this.#device).isLost) {
      this.#device = await openDevice();
      this.#device.pushErrorScope("validation");
    }
    this.#isLost = false;
  }

  isLostByAccident() {
    return !this.#isLost && ownerOf(this.handle).isLost;
  }

  /** A scope is always open, so this covers the time since the last call. */
  async takeError() {
    if (ownerOf(this.handle).isLost) return undefined;
    const popped = this.handle.popErrorScope();
    this.handle.pushErrorScope("validation");
    return scopeErrorText(popped);
  }

  /** @param {Bound} bound @param {TextureReads} reads */
  async readTexture({ texture, sampler, view }, { dimension, levels, scalar }) {
    if (view && textureOfView(view) !== texture) throw new Error("the draw's view is not of its texture");
    const shown = viewOf(texture, view, dimension);
    requireDimension(shown.dimension, dimension);
    const is3d = dimension === "3d";
    const allSizes = Array.from({ length: shown.mipLevelCount }, (_, step) => {
      const side = (/** @type {number} */ length) => length >> (shown.baseMipLevel + step) || 1;
      return [
        side(texture.width),
        side(texture.height),
        is3d ? side(texture.depthOrArrayLayers) : shown.arrayLayerCount,
      ];
    });
    const sizes = levelsToRead(allSizes, levels, descriptorOf(sampler)?.lodMaxClamp ?? Infinity);
    const sampling = sampler ? samplerState(sampler, shown.mipLevelCount) : { bindsNoSampler: true };

    const device = this.handle;
    const encoder = device.createCommandEncoder();
    const pixel = device.createTexture({
      size: [1],
      format: PIXEL_FORMAT,
      usage: GPUTextureUsage.RENDER_ATTACHMENT,
    });
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: pixel.createView(), loadOp: "clear", storeOp: "discard" }],
    });
    const pipeline = this.#pipeline(is3d, scalar);
    pass.setPipeline(pipeline);
    const ranges = sizes.map((sides, step) => {
      const size = texelsIn(sides) * TEXEL_BYTES;
      const buffer = device.createBuffer({ size, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });
      const level = texture.createView({
        ...shown,
        dimension: is3d ? "3d" : "2d-array",
        baseMipLevel: shown.baseMipLevel + step,
        mipLevelCount: 1,
        usage: GPUTextureUsage.TEXTURE_BINDING,
      });
      const entries = [level, { buffer }].map((resource, binding) => ({ binding, resource }));
      pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
      pass.draw(1);
      return { buffer, offset: 0, size };
    });
    pass.end();
    const answer = this.#download(encoder, ranges, "values", { ...sampling, sizes });
    for (const { buffer } of ranges) buffer.destroy();
    pixel.destroy();
    return answer;
  }

  /** @param {BoundBuffer[]} bound @param {Role} role */
  async readBuffers(bound, role) {
    const ranges = bound.map(({ buffer, offset = 0, size = Infinity }) => {
      if (!(buffer.usage & Reflect.get(GPUBufferUsage, role.toUpperCase())))
        throw new Error(`the draw's buffer lacks the usage ${role.toUpperCase()}`);
      const rest = buffer.size - (buffer.size % COPY_ALIGNMENT) - offset;
      return { buffer, offset, size: Math.max(0, Math.min(rest, size, MAX_BUFFER_BYTES)) };
    });
    return this.#download(this.handle.createCommandEncoder(), ranges, "buffers", {});
  }

  /** @param {boolean} is3d @param {Scalar} scalar */
  #pipeline(is3d, scalar) {
    const code = fetchShader(is3d, scalar);
    const pipelines = this.#pipelines.get(this.handle) ?? new Map();
    let pipeline = pipelines.get(code);
    if (!pipeline) {
      const module = this.handle.createShaderModule({ code });
      pipeline = this.handle.createRenderPipeline({
        layout: "auto",
        vertex: { module },
        fragment: { module, targets: [{ format: PIXEL_FORMAT }] },
        primitive: { topology: "point-list" },
      });
      this.#pipelines.set(this.handle, pipelines.set(code, pipeline));
    }
    return pipeline;
  }

  /**
   * Submits at once. The answer, which has the ranges' bytes as `field`, may be waited for later.
   * @param {GPUCommandEncoder} encoder @param {Range[]} ranges @param {string} field @param {object} others
   */
  #download(encoder, ranges, field, others) {
    const device = this.handle;
    let total = 0;
    const copies = ranges.map(({ buffer, offset, size }) => {
      const [start, lead] = [total, offset % COPY_ALIGNMENT];
      total += Math.ceil((lead + size) / COPY_ALIGNMENT) * COPY_ALIGNMENT;
      return { buffer, from: offset - lead, start, length: total - start, first: start + lead, size };
    });
    const staging = device.createBuffer({
      size: total,
      usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
    });
    for (const { buffer, from, start, length } of copies)
      encoder.copyBufferToBuffer(buffer, from, staging, start, length);
    device.queue.submit([encoder.finish()]);
    const parts = copies.map(({ first, size }) => [first, size]);
    return answerFrom(staging, this.takeError(), parts, field, others);
  }
}

/**
 * It has none of the engine's objects in scope, so that it keeps none alive while it waits.
 * @param {GPUBuffer} staging @param {Promise<string | undefined>} refusal @param {number[][]} parts
 * @param {string} field @param {object} others
 */
async function answerFrom(staging, refusal, parts, field, others) {
  const [error] = await Promise.all([refusal, staging.mapAsync(GPUMapMode.READ)]);
  const mapped = staging.getMappedRange();
  const texts = parts.map(([first, size]) => toHex(new Uint8Array(mapped, first, size)));
  staging.destroy();
  return error
    ? { error: `what the draw bound cannot be read as it was described: ${error}` }
    : { ...others, [field]: texts };
}

/**
 * A view's descriptor with its defaults. With no view, the texture is seen whole, as it was described.
 * @param {GPUTexture} texture @param {GPUTextureView | undefined} view @param {TextureReads["dimension"]} described
 */
function viewOf(texture, view, described) {
  const given = view ? descriptorOf(view) : {};
  const layers = texture.dimension === "3d" ? 1 : texture.depthOrArrayLayers;
  const isCube = !view && described === "cube" && layers === 6;
  const isArray = layers > 1 || (!view && described === "array" && texture.dimension === "2d");
  const {
    dimension = isCube ? "cube" : isArray ? "2d-array" : texture.dimension,
    baseMipLevel = 0,
    baseArrayLayer = 0,
  } = given;
  const {
    mipLevelCount = texture.mipLevelCount - baseMipLevel,
    arrayLayerCount = dimension === "2d-array" ? layers - baseArrayLayer : dimension === "cube" ? 6 : 1,
  } = given;
  return { ...given, dimension, baseMipLevel, mipLevelCount, baseArrayLayer, arrayLayerCount };
}
