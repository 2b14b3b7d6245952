// Decides what each frame of a scene must upload and render. A FrameDriver does it on one API.

/** @import { Atlas, ByteRange, Canvas, Host, Mesh, Scene, SceneBuffer, Surface, Uniform, Usage } from "./scene.js" */

/**
 * @template Buffer, Image
 * @typedef {{count: number, colors: Buffer, matrices: Buffer, shared: Buffer, material: Buffer, map: Image}} Draw
 */

/**
 * @template Buffer, Image
 * @typedef {{image: Image, width: number, height: number, draws: Draw<Buffer, Image>[]}} Pass
 */

/**
 * @template Buffer, Image
 * @typedef {object} FrameDriver
 * @property {(data: Uint8Array, usage: Usage) => Buffer} createVertexBuffer
 * @property {(buffer: Buffer, data: Uint8Array, range: ByteRange) => void} writeVertexBuffer
 * @property {(color: Float32Array) => Buffer} createUniformBuffer
 * @property {(buffer: Buffer, color: Float32Array) => void} writeUniformBuffer
 * @property {(width: number, height: number) => Image} createImage RGBA8, zero, and fit to render into.
 * @property {(image: Image, canvas: Canvas) => void} copyCanvas
 * @property {(atlas: Atlas) => Image} createAtlas
 * @property {(passes: Pass<Buffer, Image>[]) => void} submit Clears and draws each, in order.
 * @property {(buffer: Buffer) => void} freeBuffer
 * @property {(image: Image) => void} freeImage
 */

const WRITE_ALIGNMENT = 4;

/** @template Buffer, Image */
export class FrameCache {
  /** @type {Map<string, {buffer: Buffer, version: number}>} */
  vertices = new Map();
  /** @type {Map<Uniform, {buffer: Buffer, color: Float32Array}>} */
  uniforms = new Map();
  /** @type {Map<Host, {image: Image, version: number, width: number, height: number}>} */
  hosts = new Map();
  /** @type {Map<Atlas | Surface | null, Image>} The key null has the map of materials without one. */
  #images = new Map();

  /** @param {FrameDriver<Buffer, Image>} driver */
  constructor(driver) {
    this.driver = driver;
  }

  /**
   * @param {Scene} scene
   * @param {number[]} indexes
   */
  render(scene, indexes) {
    const pictures = indexes.map((index) => {
      if (!scene.passes[index]) throw new RangeError(`the scene has no pass ${index}`);
      return scene.passes[index];
    });
    // The set renders a target once, however many passes read it (FRAME-5).
    const surfaces = new Set([...pictures.flatMap(targetsReadBy), ...pictures]);
    this.driver.submit([...surfaces].map((surface) => this.#pass(scene, surface)));
    return pictures.map((picture) => this.#fixedImage(picture));
  }

  dispose() {
    for (const { buffer } of this.vertices.values()) this.driver.freeBuffer(buffer);
    for (const { buffer } of this.uniforms.values()) this.driver.freeBuffer(buffer);
    for (const { image } of this.hosts.values()) this.driver.freeImage(image);
    for (const image of this.#images.values()) this.driver.freeImage(image);
    for (const held of [this.vertices, this.uniforms, this.hosts, this.#images]) held.clear();
  }

  /**
   * @param {Scene} scene
   * @param {Surface} surface
   * @returns {Pass<Buffer, Image>}
   */
  #pass(scene, surface) {
    const draws = surface.meshes.filter((mesh) => mesh.count > 0).map((mesh) => this.#draw(scene, mesh));
    return { image: this.#fixedImage(surface), width: surface.width, height: surface.height, draws };
  }

  /**
   * @param {Scene} scene
   * @param {Mesh} mesh
   * @returns {Draw<Buffer, Image>}
   */
  #draw(scene, { count, colors, matrices, material }) {
    return {
      count,
      colors: this.vertexBuffer(colors),
      matrices: this.vertexBuffer(matrices),
      shared: this.uniformBuffer(scene.shared),
      material: this.uniformBuffer(material),
      map: material.map?.kind === "host" ? this.hostImage(material.map) : this.#fixedImage(material.map),
    };
  }

  /** @param {SceneBuffer} source */
  vertexBuffer(source) {
    const { id, version, data, usage } = source;
    const entry = this.vertices.get(id);
    if (entry?.version === version) return entry.buffer;
    if (entry) {
      const dirty = source.getDirtyRange(entry.version) ?? { offset: 0, length: data.length };
      if (dirty.length > 0) this.driver.writeVertexBuffer(entry.buffer, data, roundedOut(dirty, data.length));
    }
    const buffer = entry?.buffer ?? this.driver.createVertexBuffer(data, usage);
    this.vertices.set(id, { buffer, version });
    return buffer;
  }

  /**
   * Compares values, so that setting a colour to what the GPU holds uploads nothing.
   * @param {Uniform} uniform
   */
  uniformBuffer(uniform) {
    const { color } = uniform;
    const entry = this.uniforms.get(uniform);
    if (entry?.color.every((channel, index) => Object.is(channel, color[index]))) return entry.buffer;
    if (entry) this.driver.writeUniformBuffer(entry.buffer, color);
    const buffer = entry?.buffer ?? this.driver.createUniformBuffer(color);
    this.uniforms.set(uniform, { buffer, color });
    return buffer;
  }

  /** @param {Host} host */
  hostImage(host) {
    const { canvas, version } = host;
    const entry = this.hosts.get(host);
    if (entry?.version === version) return entry.image;
    const { width, height } = canvas;
    const fits = entry?.width === width && entry.height === height;
    if (entry && !fits) this.driver.freeImage(entry.image);
    const image = fits ? entry.image : this.driver.createImage(width, height);
    this.driver.copyCanvas(image, canvas);
    this.hosts.set(host, { image, version, width, height });
    return image;
  }

  /**
   * An image that is made once and never uploaded to again.
   * @param {Atlas | Surface | null} source
   */
  #fixedImage(source) {
    const image =
      this.#images.get(source) ??
      (source?.kind === "atlas"
        ? this.driver.createAtlas(source)
        : this.driver.createImage(source?.width ?? 1, source?.height ?? 1));
    this.#images.set(source, image);
    return image;
  }
}

/** @param {Surface} surface */
function targetsReadBy(surface) {
  return surface.meshes.map((mesh) => mesh.material.map).filter((map) => map?.kind === "target");
}

/**
 * @param {ByteRange} range
 * @param {number} limit
 * @returns {ByteRange}
 */
function roundedOut(range, limit) {
  const offset = range.offset - (range.offset % WRITE_ALIGNMENT);
  const end = Math.min(limit, alignedSize(range.offset + range.length));
  return { offset, length: end - offset };
}

/** @param {number} bytes */
export function alignedSize(bytes) {
  return Math.ceil(bytes / WRITE_ALIGNMENT) * WRITE_ALIGNMENT;
}
