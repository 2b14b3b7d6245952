// An engine owns resources, and the storage that holds them on one context or device. It uploads at a draw, so
// only a draw, and the work of a render target, needs a GPU.

import { BufferResource } from "./engine-buffer.js";
import { MeshResource } from "./engine-mesh.js";
import { TargetResource, TextureResource } from "./engine-texture.js";
import { webglFormats } from "./webgl-formats.js";
import { WebGLBufferStorage, WebGLTextureStorage } from "./webgl-storage.js";
import { WebGPUBufferStorage, WebGPUTextureStorage } from "./webgpu-storage.js";

/** @import { BufferChange, BufferDescription, BufferLayout, BufferStorage } from "./engine-buffer.js" */
/** @import { Sampling, TargetDescription, TextureChange, TextureDescription, TextureStorage } from "./engine-texture.js" */
/** @import { TextureLayout } from "./texels.js" */
/** @typedef {TextureResource | BufferResource} Resource */
/** @typedef {TextureDescription | BufferDescription | TargetDescription | import("gpuconform").MeshDescription} Description */

/**
 * The classes that an engine is made of.
 * @template Gpu
 * @typedef {object} Parts
 * @property {typeof TextureResource} Texture
 * @property {typeof BufferResource} Buffer
 * @property {typeof TargetResource} Target
 * @property {new (gpu: Gpu, layout: TextureLayout) => TextureStorage} TextureStorage
 * @property {new (gpu: Gpu, layout: BufferLayout) => BufferStorage} BufferStorage
 */

const RESOURCES = { Texture: TextureResource, Buffer: BufferResource, Target: TargetResource };
export const WEBGL_PARTS = {
  ...RESOURCES,
  TextureStorage: WebGLTextureStorage,
  BufferStorage: WebGLBufferStorage,
};
export const WEBGPU_PARTS = {
  ...RESOURCES,
  TextureStorage: WebGPUTextureStorage,
  BufferStorage: WebGPUBufferStorage,
};

/** @param {WebGL2RenderingContext} gl */
export function createWebGLEngine(gl) {
  // An extension that is enabled in the middle of a frame stalls it.
  webglFormats(gl);
  return new Engine(gl, WEBGL_PARTS);
}

/** @param {GPUDevice} device */
export function createWebGPUEngine(device) {
  return new Engine(device, WEBGPU_PARTS);
}

/** @param {Resource | MeshResource} resource */
const partsOf = (resource) =>
  resource instanceof MeshResource ? Object.values(resource.buffers) : [resource];

/** @template Gpu */
export class Engine {
  /** @type {Set<Resource>} */
  resources = new Set();
  /** @type {TargetResource | undefined} */
  frame;

  /**
   * @param {Gpu} gpu
   * @param {Parts<Gpu>} parts
   */
  constructor(gpu, parts) {
    this.gpu = gpu;
    this.parts = parts;
  }

  /** @param {Description} description @returns {any} */
  create(description) {
    if (description.type === "mesh")
      return new MeshResource(description, (role, data) => this.create({ type: "buffer", role, data }));
    const resource = this.#construct(description);
    this.resources.add(resource);
    return resource;
  }

  /**
   * @param {Resource | MeshResource} resource
   * @param {TextureChange & BufferChange & import("gpuconform").MeshChange} change The fields for the resource's type.
   */
  update(resource, change) {
    partsOf(resource).forEach((each) => this.#live(each));
    resource.update(change);
  }

  /**
   * @param {Resource} resource
   * @param {TextureChange & BufferChange} change The fields for the resource's type.
   */
  announce(resource, change) {
    this.#live(resource).announce(change);
  }

  /**
   * Returns the resource that takes this one's place.
   * @param {Resource | MeshResource} resource
   * @param {Description} description
   */
  redefine(resource, description) {
    partsOf(resource).forEach((each) => this.#live(each));
    const replacement = this.create(description);
    this.dispose(resource);
    return replacement;
  }

  /**
   * @param {TextureResource} texture
   * @param {Sampling} sampling
   */
  setSampling(texture, sampling) {
    this.#live(texture).setSampling(sampling);
  }

  /**
   * Brings the resource up to date, and returns what a draw binds.
   * @param {Resource} resource
   * @param {TargetResource | null} [through] A target to copy the texture into, and to draw with in its place.
   */
  draw(resource, through) {
    const storage = this.#live(resource).prepare(this);
    if (!through) return resource.bind();
    this.#live(through)
      .prepare(this)
      .copyFrom(/** @type {TextureStorage} */ (storage));
    return through.bind();
  }

  /** @param {TextureResource} resource @param {TextureResource} source @param {import("gpuconform").CopyRegion} region */
  copy(resource, source, region) {
    if (resource instanceof TargetResource) this.draw(source, resource);
    else this.#live(resource).copyFrom(this.#live(source), region);
  }

  /** Only a render target holds what the host does not. @param {Resource} resource */
  read(resource) {
    if (resource instanceof TargetResource) return this.#live(resource).prepare(this).read();
    return this.#live(resource).read();
  }

  /** Returns the texture that has the frame. @param {import("gpuconform").Frame} frame */
  show({ width, height, sprites, layers }) {
    for (const layer of layers) this.#paint(layer.target, layer.sprites, false);
    if (this.frame?.layout.width !== width || this.frame.layout.height !== height) {
      if (this.frame) this.dispose(this.frame);
      this.frame = /** @type {TargetResource} */ (this.create({ type: "target", width, height }));
    }
    this.#paint(this.frame, sprites, true);
    return Reflect.get(this.frame.bind() ?? {}, "texture");
  }

  /** @param {TargetResource} target @param {import("gpuconform").Sprite[]} sprites @param {boolean} isFrame */
  #paint(target, sprites, isFrame) {
    const drawn = sprites.map((sprite) => ({
      sprite,
      bound: partsOf(sprite.texture ?? sprite.mesh ?? sprite.layer).map((each) => this.draw(each)),
      isPremultiplied: Boolean(sprite.texture?.conversion.premultiply),
    }));
    this.#live(target).prepare(this).paint(drawn, isFrame);
  }

  /** @param {Resource | MeshResource} resource @returns {void} */
  dispose(resource) {
    if (resource instanceof MeshResource) return partsOf(resource).forEach((each) => this.dispose(each));
    if (!this.resources.delete(resource)) return;
    if (resource.storage) this.free(resource.storage);
    resource.storage = null;
  }

  /**
   * Starts over after a loss. Nothing is freed: deleting an object of a lost context is a WebGL error.
   * @param {Gpu} gpu The restored context, or the device that replaces the lost one.
   */
  restore(gpu) {
    this.gpu = gpu;
    for (const resource of this.resources) resource.storage = null;
  }

  close() {
    for (const resource of this.resources) this.dispose(resource);
  }

  /** @param {TextureLayout} layout */
  allocateTexture(layout) {
    return new this.parts.TextureStorage(this.gpu, layout);
  }

  /** @param {BufferLayout} layout */
  allocateBuffer(layout) {
    return new this.parts.BufferStorage(this.gpu, layout);
  }

  /** @param {TextureStorage | BufferStorage} storage */
  free(storage) {
    storage.free();
  }

  /** @param {TextureDescription | BufferDescription | TargetDescription} description */
  #construct(description) {
    const { type } = description;
    if (type === "texture") return new this.parts.Texture(description);
    if (type === "buffer") return new this.parts.Buffer(description);
    if (type === "target") return new this.parts.Target(description);
    throw new TypeError(`a resource's type is "texture", "buffer", "target" or "mesh", not "${type}"`);
  }

  /**
   * @template {Resource} Given
   * @param {Given} resource
   */
  #live(resource) {
    if (!this.resources.has(resource)) throw new Error("the resource is disposed, or is another engine's");
    return resource;
  }
}
