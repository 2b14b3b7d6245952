/** A watched WebGL2 context, and what can be read back from it. Each program finds it as good as new. */

import { FACES, imageKey, resourceOf } from "../../../observe/web/resources.js";
import { GL, parametersOf, stateOf } from "../../../observe/web/gl/state.js";
import { nextTask } from "../clocks.js";
import {
  AnyWebGL,
  PROGRAMS_PER_HANDLE,
  closeContext,
  loseContext,
  openContext,
  restoreContext,
} from "./contexts.js";
import { closeOldHandles, ownHandles } from "./own-handles.js";
import { stepsIn, wantsANewContext } from "../profiles/engine/steps.js";
import { glErrorText, unwatched } from "../profiles/engine/watch.js";
import {
  TEXEL_BYTES,
  allOf,
  levelsToRead,
  lodField,
  requireDimension,
  requireFrameSize,
} from "./read-back.js";
import { BUFFER_ROW_BYTES, packed } from "../rows.js";
import { mayHaveError, noteErrorsTaken } from "../spy.js";
import { Unfollowed } from "../steps.js";
import { baseSize } from "../traffic.js";
import { restoreDefaults } from "./webgl-defaults.js";
import { TexelFetcher } from "./webgl-fetch.js";

/** @import { Resource } from "../../../observe/web/resources.js" */
/** @import { Bound, BoundBuffer, BufferReads, EngineStep, TextureReads } from "../profiles/engine/types.js" */

/** By how a kind's name starts. */
const EXTENSIONS = {
  bc: "WEBGL_compressed_texture_s3tc",
  etc2: "WEBGL_compressed_texture_etc",
  astc: "WEBGL_compressed_texture_astc",
};
/** Those that need an extension to be stored, filtered or drawn into. */
const EXTENDED_FORMATS = /^(bc|etc2|astc)|float$/;
/** @type {number[]} */
const FRAME_FORMATS = [GL.RGBA, GL.RGBA8, GL.SRGB8_ALPHA8, GL.RGB, GL.RGB8];
const [ANISOTROPY, MAX_ANISOTROPY] = [0x84fe, 0x84ff];
/** @type {Record<number, string>} */
const WORDS = {
  [GL.NEAREST]: "nearest",
  [GL.LINEAR]: "linear",
  [GL.NEAREST_MIPMAP_NEAREST]: "nearest-mipmap-nearest",
  [GL.LINEAR_MIPMAP_NEAREST]: "linear-mipmap-nearest",
  [GL.NEAREST_MIPMAP_LINEAR]: "nearest-mipmap-linear",
  [GL.LINEAR_MIPMAP_LINEAR]: "linear-mipmap-linear",
  [GL.CLAMP_TO_EDGE]: "clamp-to-edge",
  [GL.REPEAT]: "repeat",
  [GL.MIRRORED_REPEAT]: "mirrored-repeat",
};

/** @type {number | undefined} */
let maxAnisotropy;

export class WebGLGpu {
  /** @type {WebGL2RenderingContext | undefined} */
  #gl;
  /** @type {WebGL2RenderingContext | undefined} */
  #used;
  /** @type {WebGL2RenderingContext | undefined} */
  #lasting;
  #programs = 0;
  /** A restored context has a new owner, and needs a new one. @type {WeakMap<object, {owner: object, fetcher: TexelFetcher}>} */
  #fetchers = new WeakMap();
  /** Those that the program has lost. @type {WebGL2RenderingContext[]} */
  #lost = [];
  #hasLateExtension = false;
  /** @type {Set<TexelFetcher>} */
  #owing = new Set();
  /** An error of the engine's that a read-back came upon. @type {string | undefined} */
  #setAside;

  /** The context that the engine is offered. */
  get given() {
    return /** @type {WebGL2RenderingContext} */ (this.#gl);
  }

  /** The one that it uses. */
  get handle() {
    return this.#used ?? this.given;
  }

  /** @param {unknown} handle */
  follow(handle) {
    if (handle instanceof AnyWebGL) this.#used = handle;
  }

  /**
   * One context serves many programs, and so keeps the shaders that the driver has compiled. A program gets a new one
   * if the engines of earlier programs would hear of its loss, or if an extension that one of them enabled could cover
   * for an engine that forgets to.
   * @param {EngineStep[]} program
   */
  async open(program) {
    const steps = stepsIn(program);
    const mayNeedExtension = steps.some(
      (step) => "format" in step && EXTENDED_FORMATS.test(String(step.format)),
    );
    [this.#used, this.#lost] = [undefined, []];
    if (this.#gl && this.#gl !== this.#lasting) closeContext(this.#gl);
    if (
      wantsANewContext(program) ||
      steps.some(({ op }) => op === "lose") ||
      (mayNeedExtension && this.#hasLateExtension)
    ) {
      this.#gl = openContext();
      return;
    }
    const gl = (this.#gl = this.#lasting);
    if (gl && !gl.isContextLost() && this.#programs++ < PROGRAMS_PER_HANDLE) {
      this.sizeCanvas(1, 1);
      restoreDefaults(gl);
      if (!(await this.takeError())) return;
    }
    if (gl) closeContext(gl);
    this.#gl = this.#lasting = openContext();
    [this.#hasLateExtension, this.#programs] = [false, 0];
  }

  /** @param {boolean} hasLateExtension The engine enabled one after it was made, so the next engine may not. */
  close(hasLateExtension) {
    if (this.#gl === this.#lasting) this.#hasLateExtension ||= hasLateExtension;
    closeOldHandles(AnyWebGL, closeContext);
  }

  /** The next program gets a context that no engine has used. */
  discard() {
    closeContext(this.given);
  }

  /** Lets go of the program's context. */
  async replace() {
    closeContext(this.handle);
    await this.open([]);
  }

  /** What the driver would need for a kind, and does not have. @param {string} kind */
  missingFor(kind) {
    if (kind === "storage-buffers") return "storage buffers";
    const extension = Object.entries(EXTENSIONS).find(([family]) => kind.startsWith(family))?.[1];
    return extension && !this.handle.getSupportedExtensions()?.includes(extension) ? extension : undefined;
  }

  longestSide() {
    return this.handle.getParameter(GL.MAX_TEXTURE_SIZE);
  }

  async lose() {
    // An engine that has made no storage yet has not shown which context is its own.
    const newest = ownHandles(AnyWebGL)
      .filter((gl) => !gl.isContextLost())
      .slice(-1);
    this.#lost = this.#used ? [this.#used] : [this.given, ...newest];
    if (this.handle.isContextLost()) throw new Error("the context was already lost");
    await Promise.all(this.#lost.map(loseContext));
  }

  async restore() {
    await Promise.all(this.#lost.map(restoreContext));
    this.#lost = [];
  }

  isLostByAccident() {
    return !this.#lost.length && this.handle.isContextLost();
  }

  /** Waits until every fence so far has been passed. */
  async finish() {
    const gl = this.handle;
    if (!gl.fenceSync) return gl.finish();
    const fence = unwatched(() => gl.fenceSync(GL.SYNC_GPU_COMMANDS_COMPLETE, 0));
    gl.flush();
    while (fence && gl.getSyncParameter(fence, GL.SYNC_STATUS) === GL.UNSIGNALED) await nextTask();
    gl.deleteSync(fence);
  }

  async takeError() {
    const [earlier, latest] = [this.#setAside, this.#clearErrors()];
    this.#setAside = undefined;
    return earlier ?? latest;
  }

  /** Clears all the error flags, so that none is blamed on a later step. Gives the first. */
  #clearErrors() {
    if (!mayHaveError(this.handle)) return undefined;
    let first;
    for (let code; (code = this.handle.getError());) first ??= glErrorText(this.handle, code);
    noteErrorsTaken(this.handle);
    return first;
  }

  /** @param {Bound} bound @param {TextureReads} reads */
  async readTexture({ texture, sampler = null }, reads) {
    const resource = /** @type {Resource} */ (resourceOf(texture));
    requireDimension(resource.role, reads.dimension);
    const { numbers } = parametersOf(sampler ?? texture);
    const sizes = levelsToRead(levelSizes(resource), reads.levels, numbers[GL.TEXTURE_MAX_LOD] ?? Infinity);
    const fetcher = this.#fetcher();
    const levels = this.#unlessRefused(() => fetcher.fetch(texture, sampler, reads, sizes));
    const sampling = { ...samplerState(texture, sampler), ...lodField(numbers[GL.TEXTURE_MIN_LOD]) };
    return answerFrom(levels, sizes, sampling);
  }

  /** @param {BoundBuffer[]} bound @param {BufferReads} reads */
  async readBuffers(bound, reads) {
    const gl = this.handle;
    const before = gl.getParameter(GL.COPY_READ_BUFFER_BINDING);
    const read = (/** @type {BoundBuffer} */ { buffer, offset = 0, size = Infinity }) => {
      gl.bindBuffer(GL.COPY_READ_BUFFER, buffer);
      const rest = (resourceOf(buffer)?.bytes ?? 0) - offset;
      const bytes = new Uint8Array(Math.max(0, Math.min(rest, size, reads.bytes)));
      if (bytes.length) gl.getBufferSubData(GL.COPY_READ_BUFFER, offset, bytes);
      gl.bindBuffer(GL.COPY_READ_BUFFER, before);
      return packed(bytes, BUFFER_ROW_BYTES);
    };
    return { buffers: this.#unlessRefused(() => bound.map(read)) };
  }

  /** Where an engine shows its frames, unless it returns them. */
  get canvas() {
    return this.given.canvas;
  }

  /** @param {number} width @param {number} height */
  sizeCanvas(width, height) {
    if (this.canvas.width !== width) this.canvas.width = width;
    if (this.canvas.height !== height) this.canvas.height = height;
  }

  /** With no wait for the GPU, if it is the canvas of the engine's WebGL2 context. @param {{width: number, height: number}} canvas */
  readCanvas(canvas) {
    if (canvas !== this.handle.canvas || !(this.handle instanceof GL)) return undefined;
    return fromTheTop(this.#fetcher().pixels(null, 0, [canvas.width, canvas.height]), canvas.width);
  }

  /** @param {unknown} texture @param {number} width @param {number} height */
  readFrame(texture, width, height) {
    const resource = texture instanceof WebGLTexture ? resourceOf(texture) : undefined;
    const isReadable =
      resource?.role === "2d" && FRAME_FORMATS.includes(Number(resource.images.get(0)?.format));
    if (!isReadable || !(this.handle instanceof GL))
      throw new Unfollowed("show() must return nothing, a canvas, a WebGL2 texture of RGBA8, or its bytes");
    requireFrameSize("texture", baseSize(resource), width, height);
    return fromTheTop(
      this.#fetcher().pixels(/** @type {WebGLTexture} */ (texture), 0, [width, height]),
      width,
    );
  }

  /** For `cache`: the texels as they are stored, and what a shader samples. @param {Bound} use @param {number[][]} [probes] */
  inspect({ texture, sampler = null }, probes) {
    const [own, { wrap, ...filters }] = [resourceOf(texture), samplerState(texture, sampler)];
    /** @type {number[][]} */
    const all = [];
    if (own?.role === "2d")
      own.images.forEach(({ width, height }, key) => (all[key / FACES] = [width, height]));
    // Left-over levels that no draw can reach are no part of the storage.
    const chain = all.slice(0, Math.floor(Math.log2(Math.max(...(all[0] ?? [1])))) + 1);
    const sizes = filters.minFilter.includes("mipmap") ? chain : chain.slice(0, own?.freshLevels);
    return allOf({
      ...filters,
      wrap: wrap.slice(0, 2),
      anisotropy: parametersOf(sampler ?? texture).numbers[ANISOTROPY] ?? 1,
      maxAnisotropy: (maxAnisotropy ??= askMaxAnisotropy()),
      srgb: own?.images.get(0)?.format === GL.SRGB8_ALPHA8,
      sizes,
      texels: Promise.all(sizes.map((size, level) => this.#fetcher().copy(texture, level, size))),
      samples: probes && this.#fetcher().sample(texture, sampler, probes),
    });
  }

  /** @param {WebGLTexture[]} textures */
  readPictures(textures) {
    const pictures = textures.map((each) => this.#fetcher().copy(each, 0, baseSize(resourceOf(each))));
    return allOf({ pictures: Promise.all(pictures) });
  }

  #fetcher() {
    const { owner } = stateOf(this.handle);
    const known = this.#fetchers.get(this.handle);
    const fetcher = known?.owner === owner ? known.fetcher : new TexelFetcher(this.handle);
    this.#fetchers.set(this.handle, { owner, fetcher });
    this.#owing.add(fetcher);
    return fetcher;
  }

  /** No answer to a read of a texture comes before this. */
  sendForAnswers() {
    for (const fetcher of this.#owing) fetcher.download();
    this.#owing.clear();
  }

  /**
   * To ask for errors waits for the GPU process, so that is done once, after the read. An error is the engine's
   * unless a second read raises one too.
   * @template T @param {() => T} read
   */
  #unlessRefused(read) {
    const result = read();
    const first = this.#clearErrors();
    if (!first) return result;
    read();
    const again = this.#clearErrors();
    if (first !== again) this.#setAside ??= first;
    if (again) throw new Error(`what the draw bound cannot be read as it was described: ${again}`);
    return result;
  }
}

/**
 * It has none of the engine's objects in scope, so that it keeps none alive while it waits.
 * @param {Promise<Uint8Array[]>} levels @param {number[][]} sizes @param {object} others
 */
async function answerFrom(levels, sizes, others) {
  const values = (await levels).map((texels, level) => packed(texels, sizes[level][0] * TEXEL_BYTES));
  return { ...others, sizes, values };
}

/** @param {Promise<Uint8Array>} pixels From the bottom row up. @param {number} width */
async function fromTheTop(pixels, width) {
  const [bytes, row] = [await pixels, 4 * width];
  const flipped = new Uint8Array(bytes.length);
  for (let at = 0; at < bytes.length; at += row)
    flipped.set(bytes.subarray(at, at + row), bytes.length - at - row);
  return flipped;
}

/** From the base level on, as far as there are levels. @param {Resource} texture */
function levelSizes({ images, role, parameters }) {
  const { [GL.TEXTURE_BASE_LEVEL]: base = 0, [GL.TEXTURE_MAX_LEVEL]: last = Infinity } = parameters.numbers;
  const sizes = [];
  for (let level = base, image; level <= last && (image = images.get(imageKey(level))); level++) {
    const faces = Array.from({ length: FACES }, (_, face) => images.get(imageKey(level, face))).filter(
      Boolean,
    );
    sizes.push([image.width, image.height, role === "cube" ? faces.length : image.depth]);
  }
  return sizes;
}

/** In the specification's words. @param {WebGLTexture} texture @param {WebGLSampler | null} sampler */
function samplerState(texture, sampler) {
  const state = parametersOf(sampler ?? texture).numbers;
  const maxLevel = resourceOf(texture)?.parameters.numbers[GL.TEXTURE_MAX_LEVEL] ?? 1;
  const reachesLevels = Math.min(state[GL.TEXTURE_MAX_LOD] ?? 1, maxLevel) >= 0.5;
  const minFilter = WORDS[state[GL.TEXTURE_MIN_FILTER] ?? GL.NEAREST_MIPMAP_LINEAR] ?? "other";
  return {
    filter: WORDS[state[GL.TEXTURE_MAG_FILTER] ?? GL.LINEAR],
    minFilter: reachesLevels ? minFilter : minFilter.split("-")[0],
    wrap: [GL.TEXTURE_WRAP_S, GL.TEXTURE_WRAP_T, GL.TEXTURE_WRAP_R].map(
      (name) => WORDS[state[name] ?? GL.REPEAT],
    ),
  };
}

/** It asks another context, so that a backend which forgets to enable the extension is not covered for. */
function askMaxAnisotropy() {
  const gl = openContext();
  const most = gl.getExtension("EXT_texture_filter_anisotropic") ? gl.getParameter(MAX_ANISOTROPY) : 1;
  closeContext(gl);
  return most;
}
