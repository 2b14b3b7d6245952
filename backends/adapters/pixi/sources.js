// Textures of the `content` and `lifetime` profiles as pixi's TextureSources.

import * as PIXI from "pixi.js";

import { styleOf } from "./style.js";

/** @import { TextureChange, TextureDescription } from "gpuconform" */

const FACES = /** @type {const} */ (["right", "left", "top", "bottom", "front", "back"]);

/** @param {TextureDescription} t @returns {PIXI.TextureSource} */
export function newSource(t) {
  const hasGeneratedLevels = t.mipmaps === "generated";
  const options = { ...styleOf(t.sampling, t.mipmaps !== "none"), autoGenerateMipmaps: hasGeneratedLevels };
  if (t.dimension === "cube") {
    const faces = Object.fromEntries(FACES.map((name, face) => [name, plainSource(t, {}, face)]));
    return new PIXI.CubeTextureSource({
      ...options,
      faces: /** @type {any} */ (faces),
      mipLevelCount: t.levelCount,
    });
  }
  const shapes = {
    "2d": {},
    array: { arrayLayerCount: t.layers, viewDimension: "2d-array" },
    // WebGPU's levels of a volume are written by a compute shader.
    "3d": { depth: t.layers, storage: hasGeneratedLevels },
  };
  return plainSource(t, { ...options, ...shapes[t.dimension] });
}

/**
 * Gives a source its new data and size, and says whether it could. The rest of a source is for its constructor, and
 * the faces of a cube must never differ in size.
 * @param {PIXI.TextureSource} source
 * @param {TextureDescription} t
 */
export function redefine(source, t) {
  const fits =
    Object.is(source.constructor, classOf(t)) &&
    viewOf(source) === t.dimension.replace("array", "2d-array") &&
    layersOf(source) === t.layers &&
    source.format === t.format &&
    source.alphaMode === alphaModeOf(t) &&
    source.autoGenerateMipmaps === (t.mipmaps === "generated") &&
    (source.autoGenerateMipmaps || source.mipLevelCount === t.levelCount) &&
    (t.image || t.levels.length > 0);
  if (!fits) return false;
  setStyle(source, t);
  source.resource = resourceOf(t);
  // Resizing uploads.
  if (t.image || !source.resize(t.width, t.height)) source.update();
  return true;
}

/** @param {PIXI.TextureSource} source @param {TextureDescription} t */
export function setStyle(source, t) {
  Object.assign(source.style, styleOf(t.sampling, t.mipmaps !== "none")).update();
}

/** @param {PIXI.TextureSource} source @param {TextureChange} change */
export function replaceData(source, { image, level, whole }) {
  const parts = facesOf(source) ?? [source];
  for (const [index, part] of parts.entries()) {
    const length = (whole?.length ?? 0) / parts.length;
    const data = image ?? whole?.subarray(index * length, (index + 1) * length);
    if (part instanceof PIXI.CompressedSource) part.resource[level] = /** @type {Uint8Array} */ (data);
    else part.resource = data;
  }
}

/** @param {PIXI.TextureSource} source @param {TextureChange} change */
export function announce(source, { x, y, z, width, height, layers }) {
  for (const part of facesOf(source)?.slice(z, z + layers) ?? [source])
    if (part instanceof PIXI.BufferImageSource && layersOf(part) === 1)
      // One span of texels for all rows, as pixi's manual advises.
      part.update(y * part.width + x, (y + height - 1) * part.width + x + width);
    else part.update();
}

/** @param {PIXI.TextureSource} source */
export function destroy(source) {
  for (const each of [source, ...(facesOf(source) ?? [])]) each.destroy();
}

/** Until 8.16, every source was 2D. @param {PIXI.TextureSource} source */
export function viewOf(source) {
  return source.viewDimension ?? "2d";
}

/** @param {PIXI.TextureSource} source */
function layersOf(source) {
  return source.depthOrArrayLayers ?? source.arrayLayerCount ?? 1;
}

/** @param {PIXI.TextureSource} source */
function facesOf(source) {
  if (viewOf(source) !== "cube") return undefined;
  return FACES.map((name) => /** @type {PIXI.CubeTextureSource} */ (source).faces[name]);
}

/**
 * @param {TextureDescription} t
 * @param {object} options
 * @param {number} [face]
 * @returns {PIXI.TextureSource}
 */
function plainSource(t, options, face) {
  const { width, height } = t;
  const format = /** @type {PIXI.TEXTURE_FORMATS} */ (t.format);
  const resource = /** @type {any} */ (resourceOf(t, face));
  return new (classOf(t))({ ...options, resource, width, height, format, alphaMode: alphaModeOf(t) });
}

/** CompressedSource is what pixi's DDS and KTX loaders make of a list of levels, compressed or not. @param {TextureDescription} t */
function classOf({ image, format, mipmaps }) {
  if (image) return PIXI.CanvasSource.test(image) ? PIXI.CanvasSource : PIXI.ImageSource;
  const isList = mipmaps === "supplied" || /^(bc|etc|astc)/.test(format);
  return isList ? PIXI.CompressedSource : PIXI.BufferImageSource;
}

/** @param {TextureDescription} t @param {number} [face] */
function resourceOf(t, face) {
  const levels = t.levels.map(({ data, slices }) => (face === undefined ? data : slices[face]));
  return t.image ?? (classOf(t) === PIXI.CompressedSource ? levels : levels[0]);
}

/** @param {TextureDescription} t */
function alphaModeOf({ premultiply }) {
  return premultiply ? "premultiply-alpha-on-upload" : "no-premultiply-alpha";
}
