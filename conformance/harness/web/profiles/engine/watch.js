/** What an engine does beneath, in one program: the storage that it holds, its draws, and the errors that it takes. */

import { observe, patch } from "../../../../observe/web/patch.js";
import { watchOwnHandles } from "../../gpu/own-handles.js";
import { mayBeSampled, watchShaderSources } from "../../gpu/sampler-arrays.js";
import { watchOtherObjects } from "./growth.js";
import { originHere } from "../../tracing.js";

/** @import { Binding, Listener } from "../../../../observe/web/events.js" */
/** @import { Resource } from "../../../../observe/web/resources.js" */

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
  /** Its pixels are read, and not what it binds. A batch may bind what it never samples. */
  isShowing = false;
  /** The API's errors that the engine has asked for itself, and so has kept from the harness. @type {Promise<string | undefined>[]} */
  takenErrors = [];
  /** What the engine is waiting for the GPU to finish. @type {Promise<unknown>[]} */
  waits = [];
  hasFenced = false;
  /** The WebGL extensions that it has asked for. @type {Set<string>} */
  extensions = new Set();
  /** @type {((bindings: Binding[], targets: Resource[]) => void) | null} */
  onDraw = null;
  /** @type {(() => void) | null} */
  beforeWrite = null;
  /** With where each was made, if the program counts storage. @type {Map<Resource, string>} */
  storage = new Map();
  notesOrigins = false;
  hasAskedForWebGl1 = false;
  hasUsedAnApi = false;
  /** Why nothing more is known, if a call was not understood. @type {string | undefined} */
  lostTrackOf;
  /** Hears of each context or device on which the engine makes storage or draws. @type {(handle: unknown) => void} */
  onUse = () => {};

  /** Storage that was left to the garbage collector counts, until its context or device is lost. */
  held() {
    const held = [...this.storage].filter(([{ bytes, owner }]) => bytes > 0 && owner && !owner.isLost);
    return held.map(([{ bytes }, origin]) => ({ origin, bytes }));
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

/** @type {Listener} */
export const engineListener = {
  made(resource) {
    const watch = EngineWatch.current;
    watch?.storage.set(resource, watch.notesOrigins ? `${resource.kind} made in ${originHere()}` : "");
    watch?.onUse(resource.owner?.handle.deref());
  },
  ended: (resource) => resource.state === "collected" || EngineWatch.current?.storage.delete(resource),
  drew({ owner, targets }, _, allBindings) {
    const watch = EngineWatch.current;
    if (!watch || owner.isLost) return;
    watch.onUse(owner.handle.deref());
    if (watch.isShowing || owner.handle.deref() instanceof WebGLRenderingContext) return;
    const bindings = allBindings().filter(({ resource, uniform, role }) =>
      uniform ? mayBeSampled(owner.handle.deref(), uniform.name) : resource?.kind !== "buffer" || role,
    );
    for (const { resource } of bindings) watch.noteUse(resource);
    watch.onDraw?.(
      bindings,
      targets.map(({ resource }) => resource),
    );
  },
  unfollowed(error, call) {
    if (error && EngineWatch.current)
      EngineWatch.current.lostTrackOf ??= `${call} could not be followed (${error})`;
  },
};

/** A lost context has no errors, though Chromium goes on checking some calls. @param {WebGL2RenderingContext} gl @param {number} code */
export const glErrorText = (gl, code) =>
  code && code !== gl.CONTEXT_LOST_WEBGL && !gl.isContextLost()
    ? `GL error 0x${code.toString(16)}`
    : undefined;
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

/** Adds to the page's watchers what only these profiles need. */
export function watchEngines() {
  const gl = WebGL2RenderingContext.prototype;
  watchOwnHandles();
  watchShaderSources();
  watchOtherObjects();
  for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
    observe(prototype, "getContext", (_, [type]) => {
      if (EngineWatch.current && /webgl$/.test(type)) EngineWatch.current.hasAskedForWebGl1 = true;
    });
  }
  announceWrites(gl, GL_WRITES);
  for (const prototype of [gl, WebGLRenderingContext.prototype]) {
    observe(prototype, "getError", (gl, _, code) => {
      if (code) EngineWatch.current?.takenErrors.push(Promise.resolve(glErrorText(gl, code)));
    });
  }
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
}
