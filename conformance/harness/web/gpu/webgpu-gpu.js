/** A watched WebGPU device, and what can be read back from it. It serves each program until it is lost. */

import { ownerOf } from "../../../observe/web/watch.js";
import { descriptorOf, textureOfView } from "../../../observe/web/webgpu/commands.js";
import { PROGRAMS_PER_HANDLE, openDevice } from "./contexts.js";
import { beginOutage, closeOldHandles, endOutage, ownHandles } from "./own-handles.js";
import { stepsIn, wantsANewContext } from "../profiles/engine/steps.js";
import { scopeErrorText, unwatched } from "../profiles/engine/watch.js";
import { allOf, levelsToRead, lodField, requireDimension, requireFrameSize } from "./read-back.js";
import { isCopyable } from "./copy-usage.js";
import { Unfollowed } from "../steps.js";
import { mayHaveError, noteErrorsTaken } from "../spy.js";
import { COPY_ALIGNMENT, GpuFetcher, levelSize } from "./webgpu-fetch.js";

/** @import { Bound, BoundBuffer, BufferReads, EngineStep, TextureReads } from "../profiles/engine/types.js" */

/** By how a kind's name starts. */
const FEATURES = {
  bc: "texture-compression-bc",
  etc2: "texture-compression-etc2",
  astc: "texture-compression-astc",
};
const MAX_ANISOTROPY = 16;

export class WebGPUGpu {
  /** @type {GPUDevice | undefined} */
  #device;
  /** @type {GPUDevice | undefined} */
  #used;
  /** The one that is not on offer: for programs with a loss while one without runs, and the reverse. @type {GPUDevice | undefined} */
  #other;
  #hasLoss = false;
  #programs = 0;
  /** @type {WeakMap<GPUDevice, GpuFetcher>} */
  #fetchers = new WeakMap();
  /** @type {Set<GpuFetcher>} */
  #owing = new Set();
  #isLost = false;
  /** The engine's errors from before a read-back. @type {Promise<string | undefined>[]} */
  #setAside = [];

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

  /** Losses get a device of their own, so that the other keeps the shaders that the driver has compiled. @param {EngineStep[]} program */
  async open(program) {
    const hasLoss = stepsIn(program).some(({ op }) => op === "lose");
    if (hasLoss !== this.#hasLoss) [this.#device, this.#other] = [this.#other, this.#device];
    [this.#used, this.#isLost, this.#hasLoss] = [undefined, false, hasLoss];
    const isWorn = !hasLoss && ++this.#programs % PROGRAMS_PER_HANDLE === 0;
    if (isWorn || wantsANewContext(program)) this.#device?.destroy();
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

  /** The next program gets a device that no engine has used. */
  discard() {
    this.given.destroy();
  }

  /** Lets go of the program's device. */
  replace() {
    this.handle.destroy();
    return this.restore();
  }

  /** What the driver would need for a kind, and does not have. @param {string} kind */
  missingFor(kind) {
    const feature = Object.entries(FEATURES).find(([family]) => kind.startsWith(family))?.[1];
    return feature && !this.handle.features.has(feature) ? feature : undefined;
  }

  longestSide() {
    return this.handle.limits.maxTextureDimension2D;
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

  finish() {
    return unwatched(() => this.handle.queue.onSubmittedWorkDone());
  }

  async takeError() {
    const errors = await Promise.all([...this.#setAside.splice(0), this.#popError()]);
    return errors.find(Boolean);
  }

  /** A scope is always open, so this covers the time since the last call. */
  async #popError() {
    if (ownerOf(this.handle).isLost || !mayHaveError(this.handle)) return undefined;
    const popped = this.handle.popErrorScope();
    this.handle.pushErrorScope("validation");
    noteErrorsTaken(this.handle);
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
    const lod = lodField(descriptorOf(sampler)?.lodMinClamp);
    const values = this.#fetcher().fetchTexels(texture, shown, scalar, sizes);
    return answerFrom(values, this.#popError(), "values", { ...sampling, ...lod, sizes });
  }

  /** @param {BoundBuffer[]} bound @param {BufferReads} reads */
  async readBuffers(bound, { role, bytes }) {
    const ranges = bound.map(({ buffer, offset = 0, size = Infinity }) => {
      if (!(buffer.usage & Reflect.get(GPUBufferUsage, role.toUpperCase())))
        throw new Error(`the draw's buffer lacks the usage ${role.toUpperCase()}`);
      const rest = buffer.size - (buffer.size % COPY_ALIGNMENT) - offset;
      return { buffer, offset, size: Math.max(0, Math.min(rest, size, bytes)) };
    });
    return answerFrom(this.#fetcher().fetchBytes(ranges), this.#popError(), "buffers", {});
  }

  /** A device has none, so an engine returns its frames. */
  canvas = undefined;
  sizeCanvas() {}
  readCanvas() {
    return undefined;
  }

  /** @param {unknown} texture @param {number} width @param {number} height */
  readFrame(texture, width, height) {
    if (!(texture instanceof GPUTexture && /^(rgba|bgra)8unorm/.test(texture.format) && isCopyable(texture)))
      throw new Unfollowed("show() must return a canvas, a render target of RGBA8 or BGRA8, or its bytes");
    requireFrameSize("texture", [texture.width, texture.height], width, height);
    return firstOf(this.#fetcher().pixels([{ texture, mipLevel: 0 }]));
  }

  /** For `cache`: the texels as they are stored, and what a shader samples. @param {Bound & {bindsNoSampler?: boolean}} use @param {number[][]} [probes] */
  inspect({ texture, sampler, view, bindsNoSampler }, probes) {
    const { mipLevelCount: shown = texture.mipLevelCount, format = texture.format } =
      descriptorOf(view) ?? {};
    const levels = Array.from({ length: texture.mipLevelCount }, (_, level) => level);
    const layers = [texture.depthOrArrayLayers].filter((count) => count > 1);
    const state = bindsNoSampler ? undefined : samplerState(sampler, shown);
    const fetcher = this.#fetcher();
    return allOf({
      ...(state ? { ...state, wrap: state.wrap.slice(0, 2) } : { bindsNoSampler }),
      anisotropy: descriptorOf(sampler)?.maxAnisotropy ?? 1,
      maxAnisotropy: MAX_ANISOTROPY,
      srgb: format.endsWith("srgb"),
      sizes: levels.map((level) => [...levelSize(texture, level), ...layers]),
      texels: fetcher.copy(levels.map((mipLevel) => ({ texture, mipLevel }))),
      samples: probes && sampler ? fetcher.sample(view ?? texture.createView(), sampler, probes) : undefined,
    });
  }

  /** @param {GPUTexture[]} textures */
  readPictures(textures) {
    return allOf({ pictures: this.#fetcher().copy(textures.map((texture) => ({ texture, mipLevel: 0 }))) });
  }

  /** No answer to a read comes before this. */
  sendForAnswers() {
    for (const fetcher of this.#owing) fetcher.download();
    this.#owing.clear();
  }

  #fetcher() {
    this.#setAside.push(this.#popError());
    const fetcher = this.#fetchers.get(this.handle) ?? new GpuFetcher(this.handle);
    this.#fetchers.set(this.handle, fetcher);
    this.#owing.add(fetcher);
    return fetcher;
  }
}

/**
 * It has none of the engine's objects in scope, so that it keeps none alive while it waits.
 * @param {Promise<import("../rows.js").Data[]>} fetched @param {Promise<string | undefined>} refusal @param {string} field @param {object} others
 */
async function answerFrom(fetched, refusal, field, others) {
  const [texts, error] = await Promise.all([fetched, refusal]);
  return error
    ? { error: `what the draw bound cannot be read as it was described: ${error}` }
    : { ...others, [field]: texts };
}

/** @param {Promise<Uint8Array[]>} images */
const firstOf = async (images) => (await images)[0];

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

/**
 * @param {GPUSampler} sampler
 * @param {number} levels
 */
function samplerState(sampler, levels) {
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
