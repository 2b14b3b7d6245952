// WebGPURenderer's part of the engine: NodeMaterials, and a node for a uniform or storage buffer.

import * as THREE from "three";
import * as TSL from "three/tsl";

import { lacking, lackingBefore } from "../lacks.js";
import { Stage, attributeMesh, engineOf, markRange, meshOf, triangle } from "./engine.js";
import { renderTarget } from "./scene.js";
import { KINDS, LACKS } from "./tables.js";

/** @import { Adapter, BufferDescription, TargetDescription, TextureDescription } from "gpuconform" */
/** @import { BufferMesh, Painter } from "./engine.js" */

/** @type {Record<string, (texture: any) => any>} */
const SAMPLES = {
  "2d": (texture) => TSL.texture(texture, TSL.vec2(0)),
  array: (texture) => TSL.texture(texture, TSL.vec2(0)).depth(0),
  cube: (texture) => TSL.cubeTexture(texture, TSL.vec3(1)),
  "3d": (texture) => TSL.texture3D(texture, TSL.vec3(0)),
};
const REFUSED = ["r8uint", "rgba8sint", "rg16uint", "r16sint", "rgb8unorm", "rgb32float", "rgba4unorm"];
const UNREAD = ["vertex", "index", "uniform"].map((role) => `${role}-buffers+buffer-reads`);

export const kinds = [...KINDS.filter((kind) => !REFUSED.includes(kind)), "storage-buffers", "buffer-reads"];
export const lacks = {
  ...LACKS,
  ...lacking(REFUSED, "WebGPURenderer reports it as unsupported"),
  ...lackingBefore(THREE.REVISION, "182", ["uniform-buffers"]),
  ...lacking(UNREAD, "getArrayBufferAsync is documented for storage buffers alone"),
  // The region of a copy used to be no Box2.
  ...lackingBefore(THREE.REVISION, "185", ["texture-copies"]),
};

/** @param {any} fragmentNode */
function materialOf(fragmentNode) {
  const vertexNode = TSL.vec4(TSL.positionGeometry, 1);
  return Object.assign(new THREE.NodeMaterial(), { vertexNode, fragmentNode });
}

/** @implements {Painter} */
class WebGPUPainter extends Stage {
  hasUpdateRanges = false;
  /** VideoTexture's manual demands it of this renderer. */
  videoFormat = "rgba8unorm-srgb";
  scratch = renderTarget();
  #geometries = { empty: triangle(), full: triangle(1) };
  /** A node's shader depends on its texture, so each has its own. @type {Map<any, Record<string, any>>} */
  #meshes = new Map();

  /** @param {any} texture @param {Pick<TextureDescription, "dimension">} t */
  drawTexture(texture, { dimension }) {
    const mesh = this.#mesh(texture, "empty", () => TSL.vec4(SAMPLES[dimension](texture)));
    this.render(mesh, this.scratch);
  }

  /** @param {any} texture @param {any} target */
  copyTexture(texture, target) {
    const mesh = this.#mesh(texture, "full", () => TSL.textureLoad(texture, TSL.ivec2(TSL.screenCoordinate)));
    this.render(mesh, target);
  }

  /** @param {any} target @param {TargetDescription} r */
  readTarget(target, { width, height }) {
    return this.renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height);
  }

  /** @param {any} texture */
  forget(texture) {
    for (const mesh of Object.values(this.#meshes.get(texture) ?? {})) mesh.material.dispose();
    this.#meshes.delete(texture);
  }

  /** @param {BufferDescription} b @returns {BufferMesh} */
  bufferMesh(b) {
    if (b.role === "uniform") return this.#uniformMesh(b);
    if (b.role === "storage") return this.#storageMesh(b);
    const material = materialOf(TSL.vec4(0));
    if (b.role === "vertex") material.vertexNode = material.vertexNode.mul(TSL.float(TSL.attribute("value")));
    const buffer = attributeMesh(b, ({ role, data }) => ({
      // WebGPU's stride is a multiple of 4 bytes, and three would pad or widen anything narrower.
      itemSize: role === "vertex" ? 4 / data.BYTES_PER_ELEMENT : 1,
      material,
    }));
    return {
      ...buffer,
      dispose() {
        buffer.dispose();
        material.dispose();
      },
    };
  }

  /** @param {BufferDescription} b @returns {BufferMesh} */
  #uniformMesh({ data }) {
    const type = data instanceof Uint32Array ? "uvec4" : data instanceof Int32Array ? "ivec4" : "vec4";
    const node = TSL.buffer(data, type, data.length / 4);
    const mesh = meshOf(this.#geometries.empty, materialOf(TSL.vec4(node.element(0))));
    return {
      mesh,
      mark: (start, count) => node.addUpdateRange(start, count),
      dispose: () => mesh.material.dispose(),
    };
  }

  /** @param {BufferDescription} b @returns {BufferMesh} */
  #storageMesh({ data }) {
    const type = data instanceof Uint32Array ? "uint" : data instanceof Int32Array ? "int" : "float";
    const attribute = new THREE.StorageBufferAttribute(data, 1);
    const node = TSL.storage(attribute, type, data.length).toReadOnly();
    const mesh = meshOf(this.#geometries.empty, materialOf(TSL.vec4(TSL.float(node.element(0)))));
    return {
      mesh,
      mark: (start, count) => markRange(attribute, start, count),
      read: () => this.renderer.getArrayBufferAsync(attribute),
      dispose() {
        mesh.material.dispose();
        attribute.dispose?.();
      },
    };
  }

  /** @param {any} texture @param {"empty" | "full"} geometry @param {() => any} color */
  #mesh(texture, geometry, color) {
    const meshes = this.#meshes.get(texture) ?? {};
    this.#meshes.set(texture, meshes);
    return (meshes[geometry] ??= meshOf(this.#geometries[geometry], materialOf(color())));
  }
}

/** @param {GPUDevice} device */
async function start(device) {
  // Frames are counted by draws, not by the display.
  const renderer = Object.assign(new THREE.WebGPURenderer({ device }), { frameAutoUpdate: false });
  await renderer.init();
  return renderer;
}

/** @param {GPUDevice} device @returns {Promise<Adapter>} */
export async function createWebGPUEngine(device) {
  const painter = new WebGPUPainter(await start(device));
  return {
    ...engineOf(painter, painter.scratch),
    // three does not outlive its device: an application makes a new renderer, and keeps its resources.
    async restore(/** @type {GPUDevice} */ next) {
      await painter.renderer.dispose();
      painter.renderer = await start(next);
    },
  };
}
