/** What an engine does beneath, in one program: the storage that it holds, its draws, and the errors that it takes. */

import { observe, patch } from "../../observe/web/patch.js";
import { watchOwnHandles } from "./engine-own.js";

/** @import { Binding, Listener } from "../../observe/web/events.js" */
/** @import { Resource } from "../../observe/web/resources.js" */

/** Calls after which a texture, sampler or buffer may no longer be what the last draw read. */
const GL_WRITES =
  "(compressedT|copyT|t)ex(Sub)?Image.*|texStorage.*|generateMipmap|(tex|sampler)Parameter.|bufferData|" +
  "(b|copyB)ufferSubData|delete(Texture|Sampler|Buffer)|clear|clearBuffer.*|(blit|invalidate.*)Framebuffer";
const QUEUE_WRITES = "write.*|copy.*|submit";

export class EngineWatch {
  /** Set while a program runs. @type {EngineWatch | null} */
  static current = null;
  /** The harness is making calls of its own, which nothing watches. */
  static isPaused = false;

  hasUsedFreed = false;
  /** The API's errors that the engine has asked for itself, and so has kept from the harness. @type {Promise<string | undefined>[]} */
  takenErrors = [];
  /** What the engine is waiting for the GPU to finish. @type {Promise<unknown>[]} */
  waits = [];
  hasFenced = false;
  /** The WebGL extensions that it has asked for. @type {Set<string>} */
  extensions = new Set();
  /** @type {((bindings: Binding[]) => void) | null} */
  onDraw = null;
  /** @type {(() => void) | null} */
  beforeWrite = null;
  /** @type {Set<Resource>} */
  storage = new Set();
  /** Hears of each context or device on which the engine makes storage or draws. @type {(handle: unknown) => void} */
  onUse = () => {};

  /** Storage that was left to the garbage collector counts, until its context or device is lost. */
  live() {
    const held = [...this.storage].filter(({ bytes, owner }) => bytes > 0 && owner && !owner.isLost);
    return { objects: held.length, bytes: held.reduce((sum, { bytes }) => sum + bytes, 0) };
  }

  /** @param {Resource | undefined} resource */
  noteUse(resource) {
    if (resource && resource.state !== "live") this.hasUsedFreed = true;
  }
}

/** @template T @param {() => T} work */
export function unwatched(work) {
  const before = EngineWatch.isPaused;
  EngineWatch.isPaused = true;
  try {
    return work();
  } finally {
    EngineWatch.isPaused = before;
  }
}

/** Of an array of samplers only the first counts, and a buffer with no role is not read. @param {Binding} binding */
const isRead = ({ resource, uniform, role }) =>
  uniform ? uniform.name.endsWith("[0]") : resource?.kind !== "buffer" || Boolean(role);

/** @type {Listener} */
export const engineListener = {
  made(resource) {
    EngineWatch.current?.storage.add(resource);
    EngineWatch.current?.onUse(resource.owner?.handle.deref());
  },
  ended: (resource) => resource.state === "collected" || EngineWatch.current?.storage.delete(resource),
  drew({ owner }, _, allBindings) {
    const watch = EngineWatch.current;
    if (!watch || owner.isLost) return;
    watch.onUse(owner.handle.deref());
    const bindings = allBindings().filter(isRead);
    for (const { resource } of bindings) watch.noteUse(resource);
    watch.onDraw?.(bindings);
  },
  // A call that was not understood must not pass for no call.
  unfollowed(error) {
    if (error)
      EngineWatch.current?.takenErrors.push(Promise.resolve(`a call could not be followed: ${error}`));
  },
};

/** @param {number} code */
export const glErrorText = (code) =>
  code && code !== WebGL2RenderingContext.CONTEXT_LOST_WEBGL ? `GL error 0x${code.toString(16)}` : undefined;
/** @param {Promise<GPUError | null>} popped */
export const scopeErrorText = (popped) =>
  popped.then(
    (error) => error?.message.slice(0, 2000),
    (refusal) => String(refusal),
  );

/** @param {object} prototype @param {string} names */
function announceWrites(prototype, names) {
  patch(prototype, names, (original, receiver, args) => {
    if (!EngineWatch.isPaused) EngineWatch.current?.beforeWrite?.();
    return original.apply(receiver, args);
  });
}

/** A buffer can be read back only with COPY_SRC. An engine that did not ask for that must not gain by it. */
function makeBuffersCopyable() {
  patch(GPUDevice.prototype, "createBuffer", (original, device, args) => {
    const { VERTEX, INDEX, UNIFORM, COPY_SRC, MAP_WRITE } = GPUBufferUsage;
    const usage = args[0]?.usage;
    if (!EngineWatch.current || !(usage & (VERTEX | INDEX | UNIFORM)) || usage & (COPY_SRC | MAP_WRITE))
      return original.apply(device, args);
    const buffer = original.call(device, Object.create(args[0], { usage: { value: usage | COPY_SRC } }));
    return Object.defineProperty(buffer, "usage", { value: usage });
  });
  observe(GPUCommandEncoder.prototype, "copyBufferTo.*", (_, [source], __, name) => {
    if (!((source.buffer ?? source).usage & GPUBufferUsage.COPY_SRC))
      EngineWatch.current?.takenErrors.push(
        Promise.resolve(`the source of ${name} lacks the usage COPY_SRC`),
      );
  });
}

/** Adds to the page's watchers what only these profiles need. */
export function watchEngines() {
  const gl = WebGL2RenderingContext.prototype;
  watchOwnHandles();
  announceWrites(gl, GL_WRITES);
  observe(
    gl,
    "getError",
    (_, __, code) => code && EngineWatch.current?.takenErrors.push(Promise.resolve(glErrorText(code))),
  );
  observe(gl, "getExtension", (_, [name]) => EngineWatch.current?.extensions.add(name));
  observe(gl, "fenceSync", () => EngineWatch.current && (EngineWatch.current.hasFenced = true));
  if (!navigator.gpu) return;
  announceWrites(GPUQueue.prototype, QUEUE_WRITES);
  for (const { prototype } of [GPUTexture, GPUBuffer]) announceWrites(prototype, "destroy");
  observe(GPUDevice.prototype, "popErrorScope", (_, __, popped) =>
    EngineWatch.current?.takenErrors.push(scopeErrorText(popped)),
  );
  observe(GPUQueue.prototype, "onSubmittedWorkDone", (_, __, done) => EngineWatch.current?.waits.push(done));
  observe(GPUBuffer.prototype, "mapAsync", (_, __, mapped) => EngineWatch.current?.waits.push(mapped));
  makeBuffersCopyable();
}
