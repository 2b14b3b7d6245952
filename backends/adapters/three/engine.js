// three as an engine of the `picture`, `content` and `lifetime` profiles. A Painter has what differs between renderers.

import * as THREE from "three";

import { textures } from "./engine-textures.js";
import { beginFrame } from "./frames.js";
import { STYLES } from "./picture-materials.js";
import { meshes } from "./picture-meshes.js";
import { Picture } from "./picture.js";
import { renderTarget } from "./scene.js";

/** @import { Adapter, BufferDescription, TextureDescription } from "gpuconform" */

/**
 * @typedef {object} Painter
 * @property {any} renderer
 * @property {(mesh: any, target: any) => void} render
 * @property {boolean} hasUpdateRanges whether the renderer reads a texture's update ranges
 * @property {string} videoFormat the format in which a shader of one's own can read a video texture
 * @property {(texture: any, t: Pick<TextureDescription, "dimension" | "format">) => void} drawTexture
 * @property {(texture: any, target: any) => void} copyTexture
 * @property {(texture: any) => void} forget disposes of whatever was made to draw a texture
 * @property {(b: BufferDescription) => BufferMesh} bufferMesh
 */

/**
 * @typedef {object} BufferMesh
 * @property {any} mesh
 * @property {(start: number, count: number) => void} mark
 * @property {() => void} dispose
 */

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
  Object.assign(material, { blending: THREE.NoBlending, depthTest: false });
  return Object.assign(new THREE.Mesh(geometry, material), { frustumCulled: false });
}

/**
 * A geometry whose index, or whose attribute `value`, is the buffer.
 * @param {BufferDescription} b
 * @param {number} itemSize
 * @param {any} material
 * @returns {BufferMesh}
 */
export function attributeMesh({ role, data }, itemSize, material) {
  const attribute = new THREE.BufferAttribute(
    data,
    itemSize,
    role === "vertex" && data.BYTES_PER_ELEMENT < 4,
  );
  const positions = new THREE.Float32BufferAttribute(3 * (role === "index" ? 64 : 1), 3);
  const geometry = new THREE.BufferGeometry().setAttribute("position", positions);
  if (role === "index") geometry.setIndex(attribute);
  else geometry.setAttribute("value", attribute);
  const mesh = meshOf(geometry, material);
  return {
    mesh,
    mark(start, count) {
      attribute.addUpdateRange(start, count);
      attribute.needsUpdate = true;
    },
    dispose() {
      mesh.dispose?.();
      geometry.dispose();
    },
  };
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
      dispose: (buffer) => buffer.dispose(),
    },
    target: {
      create: (r) => renderTarget(r.width, r.height),
      redefine: (target, r) => void target.setSize(r.width, r.height),
      fill: (target, texture) => painter.copyTexture(texture, target),
      draw: (target) => painter.drawTexture(target.texture, { dimension: "2d", format: "rgba8unorm" }),
      dispose(target) {
        forget(target.texture);
        target.dispose();
      },
    },
    close: () => painter.renderer.dispose(),
  };
}
