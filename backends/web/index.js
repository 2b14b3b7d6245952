export { readCounters, wrapWebGL, wrapWebGPU } from "./counters.js";
export { createWebGLEngine, createWebGPUEngine } from "./engine.js";
export { kinds } from "./formats.js";
export { createWebGLRenderer, createWebGPURenderer } from "./renderer.js";
export { Scene } from "./scene.js";
export { Texture, liveTextureCount, textureMemoryBytes } from "./texture.js";

export const name = "chromium";
