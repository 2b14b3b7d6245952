/** The WebGL2 context of an engine. Each program finds it as good as new. */

import { FACES, imageKey, resourceOf } from "../../observe/web/resources.js";
import { GL, parametersOf, stateOf } from "../../observe/web/webgl-state.js";
import { PROGRAMS_PER_HANDLE, closeContext, loseContext, openContext, restoreContext } from "./contexts.js";
import { closeOldHandles, ownHandles } from "./engine-own.js";
import { stepsIn } from "./engine-steps.js";
import { glErrorText, unwatched } from "./engine-watch.js";
import { TEXEL_BYTES, levelsToRead, lodField, requireDimension } from "./read-back.js";
import { BUFFER_ROW_BYTES, packed } from "./rows.js";
import { nextTask } from "./steps.js";
import { restoreDefaults } from "./webgl-defaults.js";
import { TexelFetcher } from "./webgl-fetch.js";
import { samplerState } from "./webgl-gpu.js";

/** @import { Resource } from "../../observe/web/resources.js" */
/** @import { Bound, BoundBuffer, BufferReads, EngineStep, TextureReads } from "./engine-types.js" */

/** By how a kind's name starts. */
const EXTENSIONS = {
  bc: "WEBGL_compressed_texture_s3tc",
  etc2: "WEBGL_compressed_texture_etc",
  astc: "WEBGL_compressed_texture_astc",
};
/** Those that need an extension to be stored, filtered or drawn into. */
const EXTENDED_FORMATS = /^(bc|etc2|astc)|float$/;

export class WebGLHost {
  /** @type {WebGL2RenderingContext | undefined} */
  #gl;
  /** @type {WebGL2RenderingContext | undefined} */
  #used;
  /** @type {WebGL2RenderingContext | undefined} */
  #lasting;
  #programs = 0;
  /** By the context's owner, since a restored context needs a new one. @type {WeakMap<object, TexelFetcher>} */
  #fetchers = new WeakMap();
  /** Those that the program has lost. @type {WebGL2RenderingContext[]} */
  #lost = [];
  #hasLateExtension = false;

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
    if (handle instanceof WebGL2RenderingContext) this.#used = handle;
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
      (step) => step.op === "texture" && EXTENDED_FORMATS.test(step.format),
    );
    [this.#used, this.#lost] = [undefined, []];
    if (this.#gl && this.#gl !== this.#lasting) closeContext(this.#gl);
    if (steps.some(({ op }) => op === "lose") || (mayNeedExtension && this.#hasLateExtension)) {
      this.#gl = openContext();
      return;
    }
    const gl = (this.#gl = this.#lasting);
    if (gl && !gl.isContextLost() && this.#programs++ < PROGRAMS_PER_HANDLE) {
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
    closeOldHandles(WebGL2RenderingContext, closeContext);
  }

  /** What the driver would need for a kind, and does not have. @param {string} kind */
  missingFor(kind) {
    const extension = Object.entries(EXTENSIONS).find(([family]) => kind.startsWith(family))?.[1];
    return extension && !this.handle.getSupportedExtensions()?.includes(extension) ? extension : undefined;
  }

  longestSide() {
    return this.handle.getParameter(GL.MAX_TEXTURE_SIZE);
  }

  async lose() {
    // An engine that has made no storage yet has not shown which context is its own.
    const newest = ownHandles(WebGL2RenderingContext)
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
    const fence = unwatched(() => gl.fenceSync(GL.SYNC_GPU_COMMANDS_COMPLETE, 0));
    gl.flush();
    while (fence && gl.getSyncParameter(fence, GL.SYNC_STATUS) === GL.UNSIGNALED) await nextTask();
    gl.deleteSync(fence);
  }

  /** Clears all the error flags, so that none is blamed on a later step. */
  async takeError() {
    let first;
    for (let code; (code = this.handle.getError());) first ??= glErrorText(code);
    return first;
  }

  /** @param {Bound} bound @param {TextureReads} reads */
  async readTexture({ texture, sampler = null }, reads) {
    const resource = /** @type {Resource} */ (resourceOf(texture));
    requireDimension(resource.role, reads.dimension);
    const { numbers } = parametersOf(sampler ?? texture);
    const sizes = levelsToRead(levelSizes(resource), reads.levels, numbers[GL.TEXTURE_MAX_LOD] ?? Infinity);
    const { owner } = stateOf(this.handle);
    const fetcher = this.#fetchers.get(owner) ?? new TexelFetcher(this.handle);
    this.#fetchers.set(owner, fetcher);
    const levels = fetcher.fetch(texture, sampler, reads, sizes);
    const values = levels.map((texels, level) => packed(texels, sizes[level][0] * TEXEL_BYTES));
    const sampling = { ...samplerState(texture, sampler), ...lodField(numbers[GL.TEXTURE_MIN_LOD]) };
    return this.#unlessRefused({ ...sampling, sizes, values });
  }

  /** @param {BoundBuffer[]} bound @param {BufferReads} reads */
  async readBuffers(bound, reads) {
    const gl = this.handle;
    const before = gl.getParameter(GL.COPY_READ_BUFFER_BINDING);
    const buffers = bound.map(({ buffer, offset = 0, size = Infinity }) => {
      gl.bindBuffer(GL.COPY_READ_BUFFER, buffer);
      const rest = gl.getBufferParameter(GL.COPY_READ_BUFFER, GL.BUFFER_SIZE) - offset;
      const bytes = new Uint8Array(Math.max(0, Math.min(rest, size, reads.bytes)));
      if (bytes.length) gl.getBufferSubData(GL.COPY_READ_BUFFER, offset, bytes);
      return packed(bytes, BUFFER_ROW_BYTES);
    });
    gl.bindBuffer(GL.COPY_READ_BUFFER, before);
    return this.#unlessRefused({ buffers });
  }

  /** @param {object} fields */
  async #unlessRefused(fields) {
    const error = await this.takeError();
    return error ? { error: `what the draw bound cannot be read as it was described: ${error}` } : fields;
  }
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
