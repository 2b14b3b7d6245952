// The four upload counters, and the wrappers that move them.

import { whole } from "./amounts.js";
import { WEBGL_BUFFER_RULES, WEBGL_TEXTURE_RULES } from "./webgl-bytes.js";
import { WEBGPU_BUFFER_RULES, WEBGPU_TEXTURE_RULES } from "./webgpu-bytes.js";

/** @typedef {(args: IArguments) => number} Rule The bytes that one call counts. May throw on malformed arguments. */
/** @typedef {Record<string, Rule>} Rules By entry point. */
/** @typedef {{calls: number, bytes: number}} Totals */

export const installed = new WeakSet();

/** @type {Totals} */
export const buffers = { calls: 0, bytes: 0 };
/** @type {Totals} */
export const textures = { calls: 0, bytes: 0 };

/** The totals of every wrapped context and queue since this module was loaded. */
export function readCounters() {
  return {
    "gpu.uploadCalls": buffers.calls + textures.calls,
    "gpu.uploadBytes": buffers.bytes + textures.bytes,
    "gpu.uploadBytes.buffer": buffers.bytes,
    "gpu.uploadBytes.texture": textures.bytes,
  };
}

/**
 * Counts this context's uploads from now on, through any number of losses.
 * @param {WebGL2RenderingContext | WebGLRenderingContext} gl
 */
export function wrapWebGL(gl) {
  install(gl, WEBGL_BUFFER_RULES, WEBGL_TEXTURE_RULES);
}

/**
 * Counts this queue's uploads from now on.
 * @param {GPUQueue} queue
 */
export function wrapWebGPU(queue) {
  install(queue, WEBGPU_BUFFER_RULES, WEBGPU_TEXTURE_RULES);
}

/**
 * @param {any} target
 * @param {Rules} bufferRules
 * @param {Rules} textureRules
 */
export function install(target, bufferRules, textureRules, wrap = counted) {
  if (installed.has(target)) return;
  installed.add(target);
  for (const [name, rule] of Object.entries({ ...bufferRules, ...textureRules })) {
    const totals = name in bufferRules ? buffers : textures;
    if (typeof target[name] === "function") target[name] = wrap(target[name], rule, totals);
  }
}

/**
 * @param {Function} original
 * @param {Rule} rule
 * @param {Totals} totals
 */
export function counted(original, rule, totals) {
  function record() {
    totals.calls += 1;
    try {
      const bytes = whole(rule(arguments));
      totals.bytes += bytes;
    } catch {
      // Arguments that cannot be measured count no bytes, and are the original's to refuse (HOOK-5).
    }
  }
  // Keep this function tiny: with the accounting inside it, evidence/bench/wrappers.py shows several times the overhead.
  /** @this {unknown} */
  return function () {
    Reflect.apply(record, undefined, arguments);
    return original.apply(this, arguments);
  };
}
