/** For each profile, what runs its programs on a module. */

import { runCache } from "./profiles/cache.js";
import { countersRunner } from "./profiles/counters/runner.js";
import { CacheBridge } from "./profiles/engine/bridge.js";
import { runEngine } from "./profiles/engine/runner.js";
import { runFrame } from "./profiles/frame.js";
import { Readers } from "./profiles/readers.js";
import { runTexture } from "./profiles/texture.js";
import { WebGLSurface } from "./profiles/counters/webgl-calls.js";
import { WebGLGpu } from "./gpu/webgl-gpu.js";
import { QueueSurface } from "./profiles/counters/webgpu-calls.js";
import { WebGPUGpu } from "./gpu/webgpu-gpu.js";

/** @typedef {(steps: any[]) => Promise<Record<string, any>[]>} Runner */

/** The names of a module's exports, and the harness's classes. */
export const APIS = {
  webgl: {
    wrap: "wrapWebGL",
    renderer: "createWebGLRenderer",
    engine: "createWebGLEngine",
    Surface: WebGLSurface,
    Gpu: WebGLGpu,
    gpu: new WebGLGpu(),
  },
  webgpu: {
    wrap: "wrapWebGPU",
    renderer: "createWebGPURenderer",
    engine: "createWebGPUEngine",
    Surface: QueueSurface,
    Gpu: WebGPUGpu,
    gpu: new WebGPUGpu(),
  },
};

/** Of the profiles that the module has on this API. @param {any} target @param {string} api @returns {Record<string, Runner>} */
export function runnersOf(target, api) {
  const has = (/** @type {string[]} */ ...names) => names.every((name) => typeof target[name] === "function");
  if (api !== "webgl" && api !== "webgpu")
    return has("Texture", "textureMemoryBytes", "liveTextureCount")
      ? { texture: (steps) => runTexture(target, steps) }
      : {};
  const { wrap, renderer, engine, Surface, Gpu, gpu } = APIS[api];
  /** @type {Record<string, Runner>} */
  const runners = {};
  /** @type {import("./gpu/answers.js").Gpu[]} */
  const gpus = [];
  /** @param {import("./steps.js").Step[]} steps */
  const readers = (steps) => {
    // Losses get contexts of their own, so that the others keep the shaders that the driver has compiled.
    const first = steps.some(({ op }) => op === "lose") ? 2 : 0;
    return new Readers(target[renderer], (reader) => (gpus[first + reader] ??= new Gpu()));
  };
  /** @param {import("./profiles/engine/types.js").Handle} handle */
  const makeEngine = async (handle) =>
    has(engine) ? target[engine](handle) : new CacheBridge(target.Texture, await target[renderer](handle));

  if (has(wrap, "readCounters"))
    runners.counters = countersRunner(Surface.open, target[wrap], target.readCounters);
  if (has(renderer, "Texture")) runners.cache = (steps) => runCache(target, readers(steps), steps);
  if (has(renderer, "Scene")) runners.frame = (steps) => runFrame(target, readers(steps), steps);
  const freesOnClose = !Object.keys(target.lacks ?? {}).some(
    (name) => name.trim().toLowerCase() === "frees-on-close",
  );
  if (has(engine) || has(renderer, "Texture"))
    for (const profile of ["content", "lifetime", "picture"])
      runners[profile] = (steps) => runEngine(profile, makeEngine, gpu, steps, freesOnClose);
  return runners;
}
