// What JavaScript variants are assembled from. Most of these return members of a target.

import { install } from "../../backends/web/counters.js";
import { Engine, WEBGL_PARTS, WEBGPU_PARTS } from "../../backends/web/engine.js";
import { FrameCache } from "../../backends/web/frame-cache.js";
import { Renderer } from "../../backends/web/renderer.js";
import { TextureCache } from "../../backends/web/texture-cache.js";
import { WEBGL_BUFFER_RULES, WEBGL_TEXTURE_RULES } from "../../backends/web/webgl-bytes.js";
import { webglFrameDriver } from "../../backends/web/webgl-frames.js";
import { webglTextureDriver } from "../../backends/web/webgl-textures.js";
import { WEBGPU_BUFFER_RULES, WEBGPU_TEXTURE_RULES } from "../../backends/web/webgpu-bytes.js";
import { webgpuFrameDriver } from "../../backends/web/webgpu-frames.js";
import { webgpuTextureDriver } from "../../backends/web/webgpu-textures.js";

const RULE_TABLES = [WEBGL_BUFFER_RULES, WEBGL_TEXTURE_RULES, WEBGPU_BUFFER_RULES, WEBGPU_TEXTURE_RULES];

export const ENTRY_POINTS = RULE_TABLES.flatMap(Object.keys);

/** For each call that reads a window of its source: the places of the source, the offset and the length. */
export const WINDOWS = {
  bufferData: [1, 3, 4],
  bufferSubData: [2, 3, 4],
  compressedTexImage2D: [6, 7, 8],
  compressedTexSubImage2D: [7, 8, 9],
  compressedTexImage3D: [7, 8, 9],
  compressedTexSubImage3D: [9, 10, 11],
  writeBuffer: [2, 3, 4],
};

/** The two renderer functions, with any of their classes and drivers replaced. */
export function renderers({
  Base = Renderer,
  Textures = TextureCache,
  Frames = FrameCache,
  webglTextures = webglTextureDriver,
  webgpuTextures = webgpuTextureDriver,
  webglFrames = webglFrameDriver,
  webgpuFrames = webgpuFrameDriver,
}) {
  const creator = (textures, frames) => (first) =>
    new Base(first, (gpu) => ({ textures: new Textures(textures(gpu)), frames: new Frames(frames(gpu)) }));
  return {
    createWebGLRenderer: creator(webglTextures, webglFrames),
    createWebGPURenderer: creator(webgpuTextures, webgpuFrames),
  };
}

/** The WebGL engine function, with its class (`Base`) or any of its parts replaced. */
export function webglEngine({ Base = Engine, ...parts }) {
  return { createWebGLEngine: (gl) => new Base(gl, { ...WEBGL_PARTS, ...parts }) };
}

/** The same for WebGPU. */
export function webgpuEngine({ Base = Engine, ...parts }) {
  return { createWebGPUEngine: (device) => new Base(device, { ...WEBGPU_PARTS, ...parts }) };
}

/** An engine that gives one storage to textures that have the same source and read it in the same way. */
export class SharingEngine extends Engine {
  keyOf({ layout, conversion }) {
    return JSON.stringify([layout, conversion]);
  }

  create(description) {
    const [texture, twin] = [super.create(description), description.sharedWith];
    if (twin && this.keyOf(twin) === this.keyOf(texture)) texture.storage = twin.prepare(this);
    return texture;
  }
}

/** Like `createDriver`, but its drivers have the methods that `change(driver, gpu)` returns. */
export function changedDriver(createDriver, change) {
  return (gpu) => {
    const driver = createDriver(gpu);
    return { ...driver, ...change(driver, gpu) };
  };
}

/** Runs `action` while `object` has these members. */
export function during(object, members, action) {
  const before = Object.fromEntries(Object.keys(members).map((name) => [name, object[name]]));
  Object.assign(object, members);
  try {
    return action();
  } finally {
    Object.assign(object, before);
  }
}

/** A texture cache that binds with the sampling fields that `change(texture, previous, cache)` returns. */
export function cacheWithSampling(change) {
  return class extends TextureCache {
    upload(texture, previous) {
      const { bind } = this.driver;
      const changed = (storage, sampling) =>
        bind(storage, { ...sampling, ...change(texture, previous, this) });
      return during(this.driver, { bind: changed }, () => super.upload(texture, previous));
    }
  };
}

/** Has `measure(args, rule, name)` count these entry points, where `rule` is what counted them before. */
export function changeRules(names, measure) {
  for (const name of names) {
    const table = RULE_TABLES.find((rules) => name in rules);
    const rule = table[name];
    table[name] = (args) => measure([...args], rule, name);
  }
}

/** The two wrap functions, with `wrap(original, rule, totals, target)` making each wrapper. */
export function wrappers(wrap) {
  const installer = (bufferRules, textureRules) => (target) =>
    install(target, bufferRules, textureRules, (...parts) => wrap(...parts, target));
  return {
    wrapWebGL: installer(WEBGL_BUFFER_RULES, WEBGL_TEXTURE_RULES),
    wrapWebGPU: installer(WEBGPU_BUFFER_RULES, WEBGPU_TEXTURE_RULES),
  };
}
