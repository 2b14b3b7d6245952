// Textures and render targets, in Phaser's TextureManager.

import Phaser from "phaser";

/** @import { Sampling, TargetPart, TextureDescription, TexturePart } from "gpuconform" */
/** @typedef {Phaser.Textures.Texture} Texture */

const { CanvasTexture, FilterMode, WrapMode } = Phaser.Textures;
const FILTERS = { nearest: FilterMode.NEAREST, linear: FilterMode.LINEAR };

let keys = 0;
const newKey = () => `texture-${keys++}`;

/**
 * @param {Phaser.Scene} scene
 * @param {(texture: Texture) => void} remove
 * @returns {TexturePart<Texture>}
 */
export function texturePart({ textures: manager }, remove) {
  /** @param {TextureDescription} t */
  const create = (t) => configure(add(manager, t), t);
  return {
    create,
    announce(texture) {
      if (texture instanceof CanvasTexture) texture.refresh();
      else texture.source[0].update();
    },
    setSampling: (texture, sampling) => setFilters(texture, sampling),
    redefine(texture, t) {
      // A CanvasTexture is tied to its canvas, which it clears when it is resized.
      if (texture instanceof CanvasTexture || t.image instanceof HTMLCanvasElement) {
        remove(texture);
        return create(t);
      }
      texture.setSource(/** @type {HTMLImageElement} */ (t.image ?? t.data[0]), 0, false, t.width, t.height);
      texture.get().setSize(t.width, t.height);
      return configure(texture, t);
    },
    dispose: remove,
  };
}

/**
 * @param {Phaser.Scene} scene
 * @param {(texture: Texture) => void} remove
 * @returns {TargetPart<Phaser.Textures.DynamicTexture>}
 */
export function targetPart(scene, remove) {
  const forceEven = false;
  return {
    create({ width, height }) {
      const target = /** @type {Phaser.Textures.DynamicTexture} */ (
        scene.textures.addDynamicTexture(newKey(), width, height, forceEven)
      );
      // Lit objects get the lights of their camera's scene.
      target.camera.setScene(scene, false);
      return target;
    },
    redefine: (target, { width, height }) => target.setSize(width, height, forceEven),
    dispose: remove,
  };
}

/** @param {Phaser.Textures.TextureManager} manager @param {TextureDescription} t */
function add(manager, { image, data: [texels], width, height }) {
  let texture;
  if (image instanceof HTMLCanvasElement) texture = manager.addCanvas(newKey(), image);
  else if (image) texture = manager.addImage(newKey(), /** @type {HTMLImageElement} */ (image));
  else texture = manager.addUint8Array(newKey(), /** @type {Uint8Array} */ (texels), width, height);
  return /** @type {Texture} */ (texture);
}

/** Phaser premultiplies every source, which gives the same picture. @param {Texture} texture @param {TextureDescription} t */
function configure(texture, { flipY, sampling }) {
  // Its rows run upwards, so what it calls flipped is upright.
  texture.source[0].setFlipY(!flipY);
  // A power of two would repeat.
  texture.setWrap(WrapMode.CLAMP_TO_EDGE);
  setFilters(texture, sampling);
  return texture;
}

/** @param {Texture} texture @param {Sampling} sampling */
function setFilters(texture, { mag, min, gl }) {
  if (mag === min) return texture.setFilter(FILTERS[mag]);
  // Only the wrapper of the WebGL texture takes two filters.
  const wrapper = /** @type {Phaser.Renderer.WebGL.Wrappers.WebGLTextureWrapper} */ (
    texture.source[0].glTexture
  );
  const { pixels, width, height, flipY, wrapS, wrapT, format } = wrapper;
  wrapper.update(pixels ?? undefined, width, height, flipY, wrapS, wrapT, gl.minFilter, gl.magFilter, format);
}
