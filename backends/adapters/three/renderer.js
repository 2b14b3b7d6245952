// What the adapters of three's two renderers have in common.

import * as THREE from "three";

import { beginFrame } from "./frames.js";
import { renderTarget } from "./scene.js";

/** @import { InstancedScene } from "./scene.js" */
/** @import { Texture } from "./texture.js" */

export class Renderer {
  #camera = new THREE.OrthographicCamera();
  #scratch = renderTarget();
  /** @type {Map<unknown, any>} */
  #meshes = new Map();
  /** @type {any[]} */
  #pictures = [];

  /**
   * @param {any} native
   * @param {(native: any, texture: any) => unknown} storageOf three has no public way to a GPU object
   */
  constructor(native, storageOf) {
    this.native = native;
    this.storageOf = storageOf;
    native.setClearColor(0, 0);
  }

  /** @param {Texture} texture */
  use({ native: map }) {
    if (!this.#meshes.has(map)) {
      // It covers no pixel, which spares a software driver the compiling of a sampler.
      const geometry = new THREE.PlaneGeometry(0, 0);
      this.#meshes.set(map, new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ map })));
    }
    this.native.setRenderTarget(this.#scratch);
    this.native.render(Object.assign(this.#meshes.get(map), { frustumCulled: false }), this.#camera);
  }

  /** @param {Texture} texture */
  prepareTexture(texture) {
    // The first releases of WebGPURenderer upload a texture only when it is drawn.
    if (this.native.initTexture) this.native.initTexture(texture.native);
    else this.use(texture);
    return texture.residency;
  }

  /**
   * @param {InstancedScene} scene
   * @param {number[]} passes
   */
  render(scene, passes) {
    beginFrame(this.native);
    scene.draw(this.native, passes, this.#pictures);
    return passes.map((pass) => this.storageOf(this.native, this.#pictures[pass].texture));
  }

  dispose() {
    return this.native.dispose();
  }
}
