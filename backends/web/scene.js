// The scene of the frame profile. Like Texture, it knows nothing of the renderers that read it.

import { History, fitsInside } from "./history.js";

/** @typedef {{offset: number, length: number}} ByteRange */
/** @typedef {ArrayLike<number>} Color Four floats. */
/** @typedef {"static" | "dynamic"} Usage */
/** @typedef {HTMLCanvasElement | OffscreenCanvas} Canvas */

/**
 * @typedef {object} SceneDescription
 * @property {number} width
 * @property {Color} shared
 * @property {Record<string, {data: Uint8Array, usage: Usage}>} buffers
 * @property {Record<string, Canvas>} [hosts]
 * @property {Record<string, {width: number, height: number, data: Uint8Array}>} [atlases]
 * @property {Record<string, {height: number, mesh: string}>} [targets]
 * @property {Record<string, {color: Color, map?: string | null, joinsSharedGroup?: boolean}>} materials
 * @property {Record<string, {count: number, colors: string, matrices: string, material: string}>} meshes
 * @property {string[][]} passes
 */

/** @typedef {{color: Float32Array}} Uniform */
/** @typedef {{kind: "host", canvas: Canvas, version: number}} Host */
/** @typedef {{kind: "atlas", width: number, height: number, data: Uint8Array}} Atlas */
/** @typedef {{kind: "target", width: number, height: number, meshes: Mesh[]}} Surface A render target or a pass. */
/** @typedef {Uniform & {map: Host | Atlas | Surface | null}} Material */
/** @typedef {{count: number, colors: SceneBuffer, matrices: SceneBuffer, material: Material}} Mesh */

export const COLOR_STRIDE = 4;
export const MATRIX_STRIDE = 64;

let lastBufferId = 0;

export class SceneBuffer {
  /** @type {History<ByteRange>} */
  #history = new History();

  /** @param {{data: Uint8Array, usage: Usage}} description */
  constructor({ data, usage }) {
    lastBufferId += 1;
    this.id = `buffer-${lastBufferId}`;
    this.data = data;
    this.usage = usage;
  }

  get version() {
    return this.#history.version;
  }

  /** @param {ByteRange | null} [range] */
  markDirty(range) {
    if (range === undefined || range === null) return this.#history.recordWhole();
    const { offset, length } = range;
    if (!fitsInside(offset, length, this.data.length)) {
      throw new RangeError(`${length} bytes at ${offset} are not inside a buffer of ${this.data.length}`);
    }
    this.#history.recordPart({ offset, length });
  }

  /**
   * @param {number} since
   * @returns {ByteRange | null} the span of what was announced after that version, or null for all of it
   */
  getDirtyRange(since) {
    const ranges = this.#history.partsSince(since)?.filter((range) => range.length > 0);
    if (!ranges) return null;
    if (ranges.length === 0) return { offset: 0, length: 0 };
    const offset = Math.min(...ranges.map((range) => range.offset));
    const end = Math.max(...ranges.map((range) => range.offset + range.length));
    return { offset, length: end - offset };
  }
}

export class Scene {
  #buffers;
  #hosts;
  #materials;

  /** @param {SceneDescription} description Buffers, hosts and atlases are held by reference. */
  constructor({ width, shared, buffers, hosts = {}, atlases = {}, targets = {}, materials, meshes, passes }) {
    this.#buffers = byName(buffers, (buffer) => new SceneBuffer(buffer));
    this.#hosts = byName(hosts, (canvas) => /** @type {Host} */ ({ kind: "host", canvas, version: 1 }));
    const surfaces = byName(targets, ({ height }) => surface(width, height, []));
    /** @type {Map<string, Host | Atlas | Surface>} */
    const maps = new Map();
    for (const [name, host] of this.#hosts) maps.set(name, host);
    for (const [name, atlas] of Object.entries(atlases)) maps.set(name, { ...atlas, kind: "atlas" });
    for (const [name, target] of surfaces) maps.set(name, target);
    // `joinsSharedGroup` is not honoured: it would give each material its own copy of the shared data (FRAME-4).
    this.#materials = byName(materials, ({ color, map }) => ({
      color: toColor(color),
      map: map === undefined || map === null ? null : find(maps, map, "host, atlas or target"),
    }));
    const linked = byName(meshes, ({ count, colors, matrices, material }) => ({
      count,
      colors: this.#instanceBuffer(colors, count * COLOR_STRIDE),
      matrices: this.#instanceBuffer(matrices, count * MATRIX_STRIDE),
      material: find(this.#materials, material, "material"),
    }));
    for (const [name, target] of surfaces) {
      const mesh = find(linked, targets[name].mesh, "mesh");
      if (mesh.material.map?.kind === "target") throw new RangeError(`target "${name}" reads a target`);
      target.meshes.push(mesh);
    }
    /** @type {Uniform} For renderers. */
    this.shared = { color: toColor(shared) };
    /** For renderers. */
    this.passes = passes.map((names) => {
      const drawn = names.map((name) => find(linked, name, "mesh"));
      return surface(width, 1, drawn);
    });
  }

  /**
   * Announces new bytes in `range`, or anywhere if it is omitted.
   * @param {string} name
   * @param {ByteRange | null} [range]
   */
  markBufferDirty(name, range) {
    find(this.#buffers, name, "buffer").markDirty(range);
  }

  /** @param {string} name */
  markHostFrame(name) {
    find(this.#hosts, name, "host").version += 1;
  }

  /** @param {Color} color */
  setShared(color) {
    this.shared.color = toColor(color);
  }

  /**
   * @param {string} name
   * @param {Color} color
   */
  setMaterialColor(name, color) {
    find(this.#materials, name, "material").color = toColor(color);
  }

  /**
   * @param {string} name
   * @param {number} needed
   */
  #instanceBuffer(name, needed) {
    const buffer = find(this.#buffers, name, "buffer");
    if (buffer.data.length < needed) {
      throw new RangeError(`buffer "${name}" has ${buffer.data.length} bytes, but a mesh reads ${needed}`);
    }
    return buffer;
  }
}

/**
 * @param {number} width
 * @param {number} height
 * @param {Mesh[]} meshes
 * @returns {Surface}
 */
function surface(width, height, meshes) {
  return { kind: "target", width, height, meshes };
}

/** @param {Color} color */
function toColor(color) {
  if (color.length !== 4) throw new RangeError(`a colour is four numbers, not ${color.length}`);
  return Float32Array.from(color);
}

/**
 * @template Description, Made
 * @param {Record<string, Description>} descriptions
 * @param {(description: Description) => Made} make
 */
function byName(descriptions, make) {
  return new Map(Object.entries(descriptions).map(([name, description]) => [name, make(description)]));
}

/**
 * @template Item
 * @param {Map<string, Item>} items
 * @param {string} name
 * @param {string} kind
 */
function find(items, name, kind) {
  const item = items.get(name);
  if (item === undefined) throw new RangeError(`the scene has no ${kind} named "${name}"`);
  return item;
}
