// A scene that draws one mesh in each frame.

import { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Effect } from "@babylonjs/core/Materials/effect.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import { ShaderMaterial } from "@babylonjs/core/Materials/shaderMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Scene } from "@babylonjs/core/scene.js";

import { GLSL, WGSL } from "./shaders.js";

/** @import { AbstractEngine, BaseTexture } from "@babylonjs/core" */
/** @import { Sources } from "./shaders.js" */

const COVERING_TRIANGLE = [-1, -1, 0, 3, -1, 0, -1, 3, 0];
const READY_TIMEOUT_MS = 60_000;

// Otherwise a shader is compiled again whenever its last material has been disposed of.
Effect.PersistentMode = true;

export class Stage {
  isLost = false;
  /** @type {WeakMap<BaseTexture, Map<string, ShaderMaterial>>} */
  #materials = new WeakMap();
  #triangle;

  /** @param {AbstractEngine} engine */
  constructor(engine) {
    this.engine = engine;
    this.shaders = engine.isWebGPU ? WGSL : GLSL;
    this.scene = new Scene(engine);
    this.scene.detachControl();
    this.scene.autoClear = this.scene.autoClearDepthAndStencil = false;
    this.scene.activeCamera = new Camera("camera", Vector3.Zero(), this.scene);
    this.#triangle = this.mesh().setVerticesData("position", COVERING_TRIANGLE).setIndices([0, 1, 2], null);
  }

  mesh() {
    const mesh = new Mesh("mesh", this.scene);
    mesh.alwaysSelectAsActiveMesh = true;
    mesh.isVisible = false;
    return mesh;
  }

  /** @param {Sources} sources */
  material(sources) {
    const material = new ShaderMaterial("material", this.scene, sources, {
      attributes: ["position"],
      uniforms: [],
      shaderLanguage: this.engine.isWebGPU ? ShaderLanguage.WGSL : ShaderLanguage.GLSL,
    });
    material.backFaceCulling = false;
    return material;
  }

  /** The triangle, with a material that lives as long as the texture. @param {BaseTexture} texture @param {Sources} sources */
  triangleWith(texture, sources) {
    const materials = this.#materials.get(texture) ?? new Map();
    this.#materials.set(texture, materials);
    if (!materials.has(sources.fragmentSource)) {
      const material = this.material(sources).setTexture("map", texture);
      materials.set(sources.fragmentSource, material);
      texture.onDisposeObservable.addOnce(() => material.dispose());
    }
    this.#triangle.material = materials.get(sources.fragmentSource);
    return this.#triangle;
  }

  /** @param {import("@babylonjs/core").AbstractMesh} mesh @param {{render(): void}} [pass] */
  async draw(mesh, pass = this.scene) {
    await this.waitUntil(() => mesh.isReady(true));
    mesh.isVisible = true;
    this.render(pass);
    mesh.isVisible = false;
  }

  /** @param {{render(): void}} [pass] */
  render(pass = this.scene) {
    this.engine.beginFrame();
    pass.render();
    this.engine.endFrame();
  }

  /** Babylon leaves out of a frame whatever is still loading or compiling. @param {() => boolean} isReady */
  async waitUntil(isReady) {
    const deadline = performance.now() + READY_TIMEOUT_MS;
    while (!this.isLost && !isReady()) {
      if (performance.now() > deadline) throw new Error("the mesh never became ready");
      await new Promise((resolve) => setTimeout(resolve));
    }
  }
}
