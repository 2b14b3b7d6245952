// three as an engine of the `picture`, `content` and `lifetime` profiles. A Painter has what differs between renderers.

import * as THREE from "three";

import { targets } from "./engine-targets.js";
import { textures } from "./engine-textures.js";
import { beginFrame } from "./frames.js";
import { STYLES } from "./picture-materials.js";
import { meshes } from "./picture-meshes.js";
import { Picture } from "./picture.js";

/** @import { Adapter, BufferDescription, TargetDescription, TextureDescription } from "gpuconform" */

/**
 * @typedef {object} Painter
 * @property {any} renderer
 * @property {(mesh: any, target: any) => void} render
 * @property {boolean} hasUpdateRanges whether the renderer reads a texture's update ranges
 * @property {string} videoFormat the format in which a shader of one's own can read a video texture
 * @property {(texture: any, t: Pick<TextureDescription, "dimension" | "format">) => void} drawTexture
 * @property {(texture: any, target: any) => void} copyTexture
 * @property {(target: any, r: TargetDescription) => Promise<ArrayBufferView>} readTarget
 * @property {(texture: any) => void} forget disposes of whatever was made to draw a texture
 * @property {(b: BufferDescription) => BufferMesh} bufferMesh
 */

/**
 * @typedef {object} BufferMesh
 * @property {any} mesh
 * @property {(start: number, count: number) => void} mark
 * @property {(b: BufferDescription, renderer: any) => void} [replace] puts a new attribute in the place of the old one
 * @property {() => Promise<ArrayBuffer>} [read]
 * @property {() => void} dispose
 */

const OVERWRITING = { blending: THREE.NoBlending, depthTest: false };

/** It draws one mesh at a time, in one scene, as a frame of its own. */
export class Stage {
  #scene = new THREE.Scene();
  #camera = new THREE.OrthographicCamera();

  /** @param {any} renderer */
  constructor(renderer) {
    this.renderer = renderer;
  }

  /** @param {any} mesh @param {any} target */
  render(mesh, target) {
    beginFrame(this.renderer);
    this.renderer.setRenderTarget(target);
    this.renderer.render(this.#scene.add(mesh), this.#camera);
    mesh.removeFromParent();
  }
}

/** A triangle that covers every pixel, or none, which spares a software driver the compiling of a sampler. */
export function triangle(size = 0) {
  const corners = [-1, -1, 0, 3, -1, 0, -1, 3, 0].map((coordinate) => coordinate * size);
  return new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(corners, 3));
}

/** @param {any} geometry @param {any} material */
export function meshOf(geometry, material) {
  Object.assign(material, OVERWRITING);
  return Object.assign(new THREE.Mesh(geometry, material), { frustumCulled: false });
}

/**
 * A geometry whose index, or whose attribute `value`, is the buffer.
 * @param {BufferDescription} first
 * @param {(b: BufferDescription) => {itemSize: number, material: any}} layoutOf
 * @returns {BufferMesh}
 */
export function attributeMesh(first, layoutOf) {
  const positions = new THREE.Float32BufferAttribute(3 * (first.role === "index" ? 64 : 1), 3);
  const geometry = new THREE.BufferGeometry().setAttribute("position", positions);
  /** @type {any} */
  let attribute;

  /** @param {BufferDescription} b @returns {any} the material that reads it */
  function attach(b) {
    const { itemSize, material } = layoutOf(b);
    const isNormalized = b.role === "vertex" && b.data.BYTES_PER_ELEMENT < 4;
    attribute = new THREE.BufferAttribute(b.data, itemSize, isNormalized);
    if (b.role === "index") geometry.setIndex(attribute);
    else geometry.setAttribute("value", attribute);
    return material;
  }

  const mesh = meshOf(geometry, attach(first));
  return {
    mesh,
    mark: (start, count) => markRange(attribute, start, count),
    replace(b, renderer) {
      // WebGLRenderer frees an attribute only with its geometry, which may be used again.
      if (renderer.isWebGLRenderer) geometry.dispose();
      else attribute.dispose?.();
      mesh.material = Object.assign(attach(b), OVERWRITING);
    },
    dispose() {
      mesh.dispose?.();
      geometry.dispose();
    },
  };
}

/** @param {any} attribute @param {number} start @param {number} count */
export function markRange(attribute, start, count) {
  attribute.addUpdateRange(start, count);
  attribute.needsUpdate = true;
}

/** @param {Painter} painter @param {any} scratch the target of every draw @returns {Adapter} */
export function engineOf(painter, scratch) {
  /** Only a program that shows a frame has one. @type {Picture | undefined} */
  let picture;
  /** @param {any} texture */
  function forget(texture) {
    painter.forget(texture);
    picture?.materials.forget(texture);
  }

  return {
    styles: STYLES,
    show: (frame) => (picture ??= new Picture()).show(painter.renderer, frame),
    texture: textures(painter, forget),
    mesh: meshes,
    buffer: {
      create: (b) => painter.bufferMesh(b),
      announce: (buffer, { offset, length }) => buffer.mark(offset, length),
      draw: (buffer) => painter.render(buffer.mesh, scratch),
      redefine(buffer, b) {
        if (buffer.replace) return buffer.replace(b, painter.renderer);
        buffer.dispose();
        return painter.bufferMesh(b);
      },
      read: (buffer) => buffer.read(),
      dispose: (buffer) => buffer.dispose(),
    },
    target: targets(painter, forget),
    close: () => painter.renderer.dispose(),
  };
}
