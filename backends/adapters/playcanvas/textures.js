/** Textures. Each has a mesh instance of its own, so that the engine's bindings last as long as they would in a scene. */

import * as pc from "playcanvas";
import { FORMATS, samplingOptions } from "./constants.js";

/** @import { TextureDescription, TexturePart } from "gpuconform" */
/** @import { Stage } from "./stage.js" */
/** @typedef {{texture: pc.Texture, instance: pc.MeshInstance, looks: Map<string, pc.Material | pc.Sprite>}} Textured */

/** @param {ArrayBufferView} view */
export const bytesOf = (view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/** @param {Textured} textured */
export function dispose({ texture, instance, looks }) {
  for (const look of looks.values()) look.destroy();
  instance.destroy();
  texture.destroy();
}

/** @param {Textured} textured */
export const read = ({ texture }) => texture.read(0, 0, texture.width, texture.height, { immediate: true });

/** @param {Stage} stage @returns {TexturePart<Textured>} */
export function textures(stage) {
  /** @param {TextureDescription} t */
  function create(t) {
    const texture = new pc.Texture(stage.device, optionsFor(t));
    return { texture, instance: stage.instanceOfTexture(texture, t), looks: new Map() };
  }

  return {
    create,
    dispose,
    read,
    draw: ({ instance }) => stage.draw(instance),
    setSampling: ({ texture }, sampling) => void Object.assign(texture, samplingOptions(sampling)),

    copy({ texture }, source, { x, y, ...region }) {
      texture.copy(source.texture, { ...region, destX: x, destY: y });
    },

    announce({ texture }, { level, z, layers }, t) {
      // lock() has no option for a layer of an array, whose data the texture holds by reference.
      if (t.image || texture.array) texture.upload();
      else write(texture, t, level, z, layers);
    },

    redefine(textured, t) {
      const { texture } = textured;
      if (!canBecome(texture, t)) {
        dispose(textured);
        return create(t);
      }
      const { flipY, premultiply: premultiplyAlpha } = t;
      Object.assign(texture, { flipY, premultiplyAlpha, ...samplingOptions(t.sampling) });
      if (t.image) texture.setSource(/** @type {HTMLCanvasElement} */ (t.image));
      texture.mipmaps = t.mipmaps !== "none";
      for (const { level, layers } of t.levels) write(texture, t, level, 0, layers);
      return textured;
    },
  };
}

/** @param {TextureDescription} t */
function optionsFor(t) {
  const isLayered = t.dimension === "array" || t.dimension === "cube";
  const levels = t.image ? [t.image] : t.levels.map(({ data, slices }) => (isLayered ? slices : data));
  return {
    width: t.width,
    height: t.height,
    format: FORMATS[t.format],
    cubemap: t.dimension === "cube",
    ...(t.dimension === "array" && { arrayLength: t.layers }),
    ...(t.dimension === "3d" && { volume: true, depth: t.layers }),
    ...(levels.length > 0 && { levels: /** @type {Uint8Array[]} */ (levels) }),
    mipmaps: t.mipmaps !== "none",
    flipY: t.flipY,
    premultiplyAlpha: t.premultiply,
    ...samplingOptions(t.sampling),
  };
}

/**
 * The format is fixed. setSource() takes an image of any size, and lock() gives a texture its first data.
 * @param {pc.Texture} texture @param {TextureDescription} t
 */
function canBecome(texture, t) {
  if (texture.format !== FORMATS[t.format] || texture.array) return false;
  if (t.image) return !texture.getSource(1);
  const depth = texture.volume ? t.layers : 1;
  const isSameSize = texture.width === t.width && texture.height === t.height && texture.depth === depth;
  return isSameSize && ![texture.getSource()].flat().some(Boolean);
}

/**
 * Writes a level, or some of its faces. What lock() returns is the application's array only if the texture began with that.
 * @param {pc.Texture} texture @param {TextureDescription} t @param {number} level @param {number} z @param {number} layers
 */
function write(texture, t, level, z, layers) {
  const { data, slices } = t.levels[level];
  const faces = texture.cubemap ? [...slices.keys()].slice(z, z + layers) : [0];
  for (const face of faces) {
    bytesOf(texture.lock({ level, face })).set(bytesOf(texture.cubemap ? slices[face] : data));
    texture.unlock();
  }
}
