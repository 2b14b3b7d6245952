// The frame profile's scene as three.js InstancedMeshes. Each renderer has its own kind of material.

import * as THREE from "three";

import { targetsRead } from "../render-targets.js";

/** @import { Color, SceneDescription } from "../../web/scene.js" */

const USAGES = { static: THREE.StaticDrawUsage, dynamic: THREE.DynamicDrawUsage };
const QUAD = [0, -1, 0, 4, -1, 0, 4, 1, 0, 0, -1, 0, 4, 1, 0, 0, 1, 0];

/**
 * @typedef {(shared: any) => (color: any, map: any, joinsSharedGroup?: boolean) => any} Materials
 * Given the shared Vector4, makes materials. Each has a Vector4 of its own, and perhaps a texture.
 */

/** @param {{depthBuffer: boolean, type?: number, samples?: number}} options */
export function renderTarget(width = 1, height = 1, options = { depthBuffer: false }) {
  // On WebGPU, release 169 cannot draw into a target that has no depth.
  const depthBuffer = options.depthBuffer || THREE.REVISION === "169";
  return new THREE.WebGLRenderTarget(width, height, { ...options, depthBuffer });
}

export class InstancedScene {
  /** @type {Record<string, any>} */
  #attributes = {};
  /** @type {Record<string, any>} */
  #maps = {};
  /** @type {Record<string, any>} */
  #colors = {};
  /** @type {Record<string, any>} */
  #targets = {};
  #root = new THREE.Scene();
  #shared;
  #camera;
  #description;

  /**
   * @param {SceneDescription} description
   * @param {Materials} materials
   */
  constructor(description, materials) {
    this.#description = description;
    this.#shared = new THREE.Vector4().fromArray(description.shared);
    this.#camera = new THREE.OrthographicCamera(0, description.width, 1, -1, -1, 1);
    this.#addMaps(description);
    const [newMaterial, byName] = [materials(this.#shared), new Map()];
    for (const [name, { color, map, joinsSharedGroup }] of Object.entries(description.materials)) {
      this.#colors[name] = new THREE.Vector4().fromArray(color);
      const material = newMaterial(this.#colors[name], map ? this.#maps[map] : null, joinsSharedGroup);
      byName.set(name, Object.assign(material, { blending: THREE.NoBlending, side: THREE.DoubleSide }));
    }
    for (const [name, { count, colors, matrices, material }] of Object.entries(description.meshes)) {
      const geometry = new THREE.BufferGeometry()
        .setAttribute("position", new THREE.Float32BufferAttribute(QUAD, 3))
        .setAttribute("tint", this.#attribute(colors, Uint8Array, 4));
      const mesh = new THREE.InstancedMesh(geometry, byName.get(material), count);
      mesh.instanceMatrix = this.#attribute(matrices, Float32Array, 16);
      this.#root.add(Object.assign(mesh, { name, frustumCulled: false }));
    }
  }

  /**
   * @param {string} name
   * @param {{offset: number, length: number}} [range]
   */
  markBufferDirty(name, range) {
    const attribute = this.#attributes[name];
    const { byteLength, BYTES_PER_ELEMENT } = attribute.array;
    // Also for the whole buffer, since `needsUpdate` means "everything" only until the next range is added.
    const { offset, length } = range ?? { offset: 0, length: byteLength };
    attribute.addUpdateRange(offset / BYTES_PER_ELEMENT, length / BYTES_PER_ELEMENT);
    attribute.needsUpdate = true;
  }

  /** @param {string} name */
  markHostFrame(name) {
    this.#maps[name].needsUpdate = true;
  }

  /** @param {Color} color */
  setShared(color) {
    this.#shared.fromArray(color);
  }

  /**
   * @param {string} name
   * @param {Color} color
   */
  setMaterialColor(name, color) {
    this.#colors[name].fromArray(color);
  }

  /**
   * @param {any} renderer
   * @param {number[]} passes
   * @param {any[]} pictures a render target for each pass of the scene; filled in as needed
   */
  draw(renderer, passes, pictures) {
    const description = this.#description;
    for (const [name, mesh] of targetsRead(description, passes))
      this.#drawMeshes(renderer, [mesh], this.#targets[name]);
    for (const pass of passes)
      this.#drawMeshes(
        renderer,
        description.passes[pass],
        (pictures[pass] ??= renderTarget(description.width)),
      );
  }

  /**
   * @param {any} renderer
   * @param {string[]} names
   * @param {any} target
   */
  #drawMeshes(renderer, names, target) {
    for (const mesh of this.#root.children) mesh.visible = names.includes(mesh.name);
    renderer.setRenderTarget(target);
    renderer.render(this.#root, this.#camera);
  }

  /** @param {SceneDescription} description */
  #addMaps({ width, hosts = {}, atlases = {}, targets = {} }) {
    for (const [name, canvas] of Object.entries(hosts))
      this.#maps[name] = Object.assign(new THREE.CanvasTexture(canvas), {
        flipY: false,
        generateMipmaps: false,
      });
    for (const [name, level] of Object.entries(atlases)) {
      const atlas = new THREE.CompressedTexture(
        [level],
        level.width,
        level.height,
        THREE.RGBA_S3TC_DXT1_Format,
      );
      this.#maps[name] = Object.assign(atlas, { needsUpdate: true });
    }
    for (const [name, { height }] of Object.entries(targets))
      this.#maps[name] = (this.#targets[name] = renderTarget(width, height)).texture;
  }

  /**
   * @param {string} name
   * @param {Uint8ArrayConstructor | Float32ArrayConstructor} View
   * @param {number} itemSize
   */
  #attribute(name, View, itemSize) {
    const { data, usage = "static" } = this.#description.buffers[name];
    const array = new View(/** @type {ArrayBuffer} */ (data.buffer));
    return (this.#attributes[name] ??= new THREE.InstancedBufferAttribute(
      array,
      itemSize,
      View === Uint8Array,
    ).setUsage(USAGES[usage]));
  }
}
