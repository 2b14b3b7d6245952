// A renderer is one reader of textures and scenes, on one context or device.

import { FrameCache } from "./frame-cache.js";
import { TextureCache } from "./texture-cache.js";
import { webglFrameDriver } from "./webgl-frames.js";
import { webglTextureDriver } from "./webgl-textures.js";
import { webgpuFrameDriver } from "./webgpu-frames.js";
import { webgpuTextureDriver } from "./webgpu-textures.js";

/** @import { Scene } from "./scene.js" */
/** @import { Texture } from "./texture.js" */

/** @param {WebGL2RenderingContext} gl */
export function createWebGLRenderer(gl) {
  return new Renderer(gl, (context) => ({
    textures: new TextureCache(webglTextureDriver(context)),
    frames: new FrameCache(webglFrameDriver(context)),
  }));
}

/** @param {GPUDevice} device */
export function createWebGPURenderer(device) {
  return new Renderer(device, (current) => ({
    textures: new TextureCache(webgpuTextureDriver(current)),
    frames: new FrameCache(webgpuFrameDriver(current)),
  }));
}

/** @template Gpu, Storage, Binding, Buffer, Image */
export class Renderer {
  #createCaches;
  #caches;

  /**
   * @param {Gpu} gpu
   * @param {(gpu: Gpu) => {textures: TextureCache<Storage, Binding>, frames: FrameCache<Buffer, Image>}} createCaches
   */
  constructor(gpu, createCaches) {
    this.#createCaches = createCaches;
    this.#caches = createCaches(gpu);
  }

  /**
   * Brings the texture up to date and returns what a draw binds, or why the draw must be skipped.
   * @param {Texture} texture
   */
  use(texture) {
    return this.#caches.textures.use(texture);
  }

  /**
   * Uploads ahead of the first draw, and resolves when the GPU has finished. Rejects a disposed texture.
   * @param {Texture} texture
   */
  prepareTexture(texture) {
    return this.#caches.textures.prepare(texture);
  }

  /**
   * Draws one frame, and returns the texture that holds each pass's picture.
   * @param {Scene} scene
   * @param {number[]} passes Indexes into the description's `passes`.
   */
  render(scene, passes) {
    this.#caches.textures.sweep();
    return this.#caches.frames.render(scene, passes);
  }

  /**
   * Starts over after a loss. Nothing is freed: deleting an object of a lost context is a WebGL error.
   * @param {Gpu} gpu The restored context, or the device that replaces the lost one.
   */
  restore(gpu) {
    this.#caches = this.#createCaches(gpu);
  }

  /** Frees every buffer and texture that this renderer made. */
  dispose() {
    this.#caches.textures.dispose();
    this.#caches.frames.dispose();
  }
}
