/** An application with a camera and nothing else, which draws one mesh instance in each frame. */

import * as pc from "playcanvas";
import { PLAIN, WITH_STORAGE, shaderFor } from "./shaders.js";

/** @import { TextureType } from "./shaders.js" */

const VERTICES = 64;

export class Stage {
  /** @type {Map<string, pc.ShaderMaterial>} */
  #materials = new Map();
  #layer = new pc.Layer({ name: "stage" });
  /** It keeps the mesh that all textures share, which would go with its last instance. */
  #keeper;

  /** @param {pc.GraphicsDevice} device */
  constructor(device) {
    this.device = device;
    const options = new pc.AppOptions();
    options.graphicsDevice = device;
    options.componentSystems = [pc.CameraComponentSystem, pc.SpriteComponentSystem];
    const app = (this.app = new pc.AppBase(device.canvas));
    app.init(options);
    app.scene.clusteredLightingEnabled = false;
    app.scene.layers.pushOpaque(this.#layer);
    const camera = (this.camera = new pc.Entity());
    camera.addComponent("camera", { layers: [this.#layer.id] });
    app.root.addChild(camera);
    this.#keeper = this.instanceOfBuffers(null, null);
  }

  /** @param {number} count Of vertices, of four bytes each. @param {ArrayBufferView} [data] */
  vertexBuffer(count, data) {
    const attribute = { semantic: pc.SEMANTIC_POSITION, components: 4, type: pc.TYPE_UINT8, normalize: true };
    const format = new pc.VertexFormat(this.device, [attribute]);
    return new pc.VertexBuffer(this.device, format, count, { data });
  }

  /** The instance owns the buffers. @param {pc.VertexBuffer | null} vertices @param {pc.IndexBuffer | null} indices */
  instanceOfBuffers(vertices, indices) {
    const mesh = new pc.Mesh(this.device);
    mesh.vertexBuffer = vertices ?? this.vertexBuffer(VERTICES, new Uint32Array(VERTICES));
    if (indices) mesh.indexBuffer[0] = indices;
    mesh.primitive[0] = {
      type: pc.PRIMITIVE_TRIANGLES,
      base: 0,
      baseVertex: 0,
      count: 1,
      indexed: !!indices,
    };
    return this.#instance(mesh, PLAIN);
  }

  /** @param {pc.Texture} texture @param {TextureType} type */
  instanceOfTexture(texture, type) {
    return this.#instanceWith(shaderFor(type), "map", texture);
  }

  /** @param {pc.StorageBuffer} buffer */
  instanceOfStorage(buffer) {
    return this.#instanceWith(WITH_STORAGE, "stored", buffer);
  }

  /** These are the two calls of the engine's own loop, which would wait for the display. */
  render() {
    this.app.update(0);
    this.app.render();
  }

  /** @param {pc.MeshInstance} instance */
  draw(instance) {
    this.#layer.addMeshInstances([instance]);
    try {
      this.render();
    } finally {
      this.#layer.removeMeshInstances([instance]);
    }
  }

  close() {
    this.#keeper.destroy();
    for (const material of this.#materials.values()) material.destroy();
    this.app.destroy();
  }

  /** @param {typeof PLAIN} shader @param {string} name @param {pc.Texture | pc.StorageBuffer} resource */
  #instanceWith(shader, name, resource) {
    const instance = this.#instance(/** @type {pc.Mesh} */ (this.#keeper.mesh), shader);
    instance.setParameter(name, /** @type {pc.Texture} */ (resource));
    return instance;
  }

  /** @param {pc.Mesh} mesh @param {typeof PLAIN} shader */
  #instance(mesh, shader) {
    const material = this.#materials.get(shader.uniqueName) ?? new pc.ShaderMaterial(shader);
    this.#materials.set(shader.uniqueName, material);
    const instance = new pc.MeshInstance(mesh, material, new pc.GraphNode());
    instance.cull = instance.castShadow = false;
    return instance;
  }
}
