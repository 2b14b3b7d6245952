/** A watched WebGPU device. Read-backs are copied into one buffer, which is mapped once a program. */

import { descriptorOf } from "../../observe/web/webgpu-commands.js";
import { openDevice } from "./contexts.js";
import { unwatched } from "./engine-watch.js";
import { toHex } from "./steps.js";

/** @import { Observation } from "./steps.js" */
/** @typedef {{buffer: GPUBuffer, used: number, pending: ((bytes: Uint8Array) => void)[]}} Arena */

/** Each new device has to clear its buffer, so that is small, and more are made when it is full. */
const ARENA_BYTES = 256 << 10;
const MOST_TEXELS = 2048 * 2048;
const ROW_ALIGNMENT = 256;
const MAX_ANISOTROPY = 16;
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

export class WebGPUGpu {
  /** Only the last has room. @type {Arena[]} */
  #arenas = [];
  /** @type {Promise<unknown>[]} */
  #errors = [];
  /** @type {GPUComputePipeline | undefined} */
  #pipeline;

  static async open() {
    return new WebGPUGpu(await openDevice());
  }

  /** @param {GPUDevice} device */
  constructor(device) {
    this.handle = device;
    device.pushErrorScope("validation");
  }

  /** @param {number} bytes */
  #arenaWithRoom(bytes) {
    const last = this.#arenas.at(-1);
    if (last && last.used + bytes <= last.buffer.size) return last;
    const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
    const buffer = this.handle.createBuffer({ size: bytes + ARENA_BYTES, usage });
    /** @type {Arena} */
    const arena = { buffer, used: 0, pending: [] };
    this.#arenas.push(arena);
    return arena;
  }

  /** Forgets the errors that an earlier program left behind. */
  reset() {
    this.#takeError();
  }

  async lose() {
    await this.flush();
    this.handle.destroy();
    await this.handle.lost;
    this.handle = await openDevice();
    this.handle.pushErrorScope("validation");
    this.#arenas = [];
    this.#pipeline = undefined;
  }

  /** A scope is always open, so that like WebGL's `getError` this covers the time since the last call. */
  #takeError() {
    const error = this.handle.popErrorScope();
    this.handle.pushErrorScope("validation");
    return error;
  }

  /** @param {Observation} seen */
  end(seen) {
    this.#errors.push(
      this.#takeError().then((error) => error && (seen.error ??= error.message.slice(0, 2000))),
    );
    return this.#arenas.length > 1 ? this.flush() : undefined;
  }

  async flush() {
    for (const arena of this.#arenas.filter(({ used }) => used)) {
      await arena.buffer.mapAsync(GPUMapMode.READ, 0, arena.used);
      const bytes = new Uint8Array(arena.buffer.getMappedRange(0, arena.used));
      for (const complete of arena.pending.splice(0)) complete(bytes);
      arena.buffer.unmap();
      arena.used = 0;
    }
    for (const { buffer } of this.#arenas.splice(0, this.#arenas.length - 1)) buffer.destroy();
    await Promise.all(this.#errors.splice(0));
  }

  /**
   * @param {{texture: GPUTexture, sampler: GPUSampler, view?: GPUTextureView, bindsNoSampler?: boolean}} use
   * @param {number[][] | undefined} probes
   * @param {Observation} seen
   */
  inspect({ texture, sampler, view, bindsNoSampler }, probes, seen) {
    const viewed = descriptorOf(view) ?? {};
    const levels = viewed.mipLevelCount ?? texture.mipLevelCount;
    if (bindsNoSampler) seen.bindsNoSampler = true;
    else {
      const { wrap, ...filters } = samplerState(sampler, levels);
      const anisotropy = descriptorOf(sampler).maxAnisotropy ?? 1;
      Object.assign(seen, filters, { wrap: wrap.slice(0, 2), anisotropy, maxAnisotropy: MAX_ANISOTROPY });
    }
    seen.srgb = (viewed.format ?? texture.format).endsWith("srgb");
    const layers = [texture.depthOrArrayLayers].filter((count) => count > 1);
    seen.sizes = Array.from({ length: texture.mipLevelCount }, (_, level) => [
      ...levelSize(texture, level),
      ...layers,
    ]);
    seen.texels = [];
    const encoder = this.handle.createCommandEncoder();
    for (let level = 0; level < texture.mipLevelCount; level++)
      this.#copy(encoder, texture, level, (hex) => (seen.texels[level] = hex));
    if (probes && sampler) this.#sample(encoder, view ?? texture.createView(), sampler, probes, seen);
    this.handle.queue.submit([encoder.finish()]);
  }

  /**
   * @param {GPUTexture[]} textures
   * @param {Observation} seen
   */
  readPictures(textures, seen) {
    seen.pictures = [];
    const encoder = this.handle.createCommandEncoder();
    textures.forEach((texture, index) =>
      this.#copy(encoder, texture, 0, (hex) => (seen.pictures[index] = hex)),
    );
    this.handle.queue.submit([encoder.finish()]);
  }

  /**
   * @param {number[]} size
   * @param {boolean} isBgra
   * @param {(hex: string) => void} deliver
   */
  #reserve([width, height], isBgra, deliver) {
    const bytesPerRow = Math.ceil((4 * width) / ROW_ALIGNMENT) * ROW_ALIGNMENT;
    const arena = this.#arenaWithRoom(bytesPerRow * height);
    const offset = arena.used;
    arena.used += bytesPerRow * height;
    arena.pending.push((bytes) => {
      const texels = new Uint8Array(4 * width * height);
      for (let row = 0; row < height; row++) {
        const start = offset + row * bytesPerRow;
        texels.set(bytes.subarray(start, start + 4 * width), 4 * width * row);
      }
      if (isBgra) swapRedAndBlue(texels);
      deliver(toHex(texels));
    });
    return { buffer: arena.buffer, offset, bytesPerRow };
  }

  /**
   * @param {GPUCommandEncoder} encoder
   * @param {GPUTexture} texture
   * @param {number} mipLevel
   * @param {(hex: string) => void} deliver
   */
  #copy(encoder, texture, mipLevel, deliver) {
    const size = levelSize(texture, mipLevel);
    if (!/^(rgba|bgra)8unorm/.test(texture.format) || size[0] * size[1] > MOST_TEXELS) {
      throw new Error(`cannot read back ${texture.format} storage of ${size.join("×")}`);
    }
    const destination = this.#reserve(size, texture.format.startsWith("bgra"), deliver);
    unwatched(() => encoder.copyTextureToBuffer({ texture, mipLevel }, destination, size));
  }

  /**
   * @param {GPUCommandEncoder} encoder
   * @param {GPUTextureView} view
   * @param {GPUSampler} sampler
   * @param {number[][]} probes
   * @param {Observation} seen
   */
  #sample(encoder, view, sampler, probes, seen) {
    const device = this.handle;
    this.#pipeline ??= device.createComputePipeline({
      layout: "auto",
      compute: { module: device.createShaderModule({ code: PROBE_SHADER }) },
    });
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    const [inputs, colors] = [16, 4].map((bytes) =>
      device.createBuffer({ size: bytes * probes.length, usage }),
    );
    device.queue.writeBuffer(inputs, 0, new Float32Array(probes.flatMap((probe) => [...probe, 0])));
    const entries = [view, sampler, { buffer: inputs }, { buffer: colors }].map((resource, binding) => ({
      binding,
      resource,
    }));
    const pass = encoder.beginComputePass();
    pass.setPipeline(this.#pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: this.#pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(probes.length);
    pass.end();
    const { buffer, offset } = this.#reserve([probes.length, 1], false, (hex) => (seen.samples = hex));
    encoder.copyBufferToBuffer(colors, 0, buffer, offset, colors.size);
  }
}

/**
 * @param {GPUSampler} sampler
 * @param {number} levels
 */
export function samplerState(sampler, levels) {
  const state = descriptorOf(sampler);
  if (!state) throw new Error("use() returned no GPUSampler");
  const reachesLevels = levels > 1 && (state.lodMaxClamp ?? 32) >= 0.5;
  return {
    filter: state.magFilter ?? "nearest",
    minFilter: `${state.minFilter ?? "nearest"}${reachesLevels ? `-mipmap-${state.mipmapFilter ?? "nearest"}` : ""}`,
    wrap: [state.addressModeU, state.addressModeV, state.addressModeW].map((mode = "clamp-to-edge") =>
      mode.replace("mirror-", "mirrored-"),
    ),
  };
}

/** @param {Uint8Array} texels */
function swapRedAndBlue(texels) {
  for (let at = 0; at < texels.length; at += 4) [texels[at], texels[at + 2]] = [texels[at + 2], texels[at]];
}

/**
 * @param {GPUTexture} texture
 * @param {number} level
 */
function levelSize({ width, height }, level) {
  return [width >> level || 1, height >> level || 1];
}
