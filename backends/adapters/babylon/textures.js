// Arrays become raw textures, a canvas a DynamicTexture, and other images a Texture.

import { DynamicTexture } from "@babylonjs/core/Materials/Textures/dynamicTexture.js";
import { RawCubeTexture } from "@babylonjs/core/Materials/Textures/rawCubeTexture.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { RawTexture2DArray } from "@babylonjs/core/Materials/Textures/rawTexture2DArray.js";
import { RawTexture3D } from "@babylonjs/core/Materials/Textures/rawTexture3D.js";
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";

import { FORMATS, WRAPS, samplingMode } from "./formats.js";
import { compressionOf, createS3tc, updateS3tc } from "./s3tc.js";

/** @import { BaseTexture, InternalTexture, Scene, ThinEngine } from "@babylonjs/core" */
/** @import { Adapter, Sampling, TextureChange, TextureDescription, TypedArray } from "gpuconform" */
/** @import { Stage } from "./stage.js" */

let imageCount = 0;
/** Babylon shares one texture between equal URLs, so each image gets its own. */
const newUrl = () => `data:image${imageCount++}`;
const internalOf = (/** @type {BaseTexture} */ texture) =>
  /** @type {InternalTexture} */ (texture.getInternalTexture());

/** @param {Stage} stage @returns {Adapter["texture"]} */
export const textures = (stage) => ({
  create: (t) => create(stage.scene, t),
  update(texture, change, t) {
    if (t.image && !(texture instanceof DynamicTexture)) {
      // updateURL is documented only for a texture that was made without a URL.
      texture.dispose();
      return create(stage.scene, t);
    }
    const takesRegions = ["2d", "cube"].includes(t.dimension) && !compressionOf(stage.engine, t);
    if (takesRegions && !t.image && !change.isWhole) replaceRegion(texture, change, t);
    else replaceWhole(texture, change, t);
  },
  announce: replaceWhole,
  setSampling,
  draw(texture, { dimension, format }) {
    const scalar = format.endsWith("uint") ? "u32" : format.endsWith("sint") ? "i32" : "f32";
    return stage.draw(stage.triangleWith(texture, stage.shaders.texture(dimension, scalar)));
  },
  read: (texture) => texture.readPixels(),
  dispose: (texture) => texture.dispose(),
});

/** @param {Scene} scene @param {TextureDescription} t */
function create(scene, t) {
  const texture = t.image ? fromImage(scene, t) : fromArrays(scene, t);
  if (t.mipmaps === "supplied") {
    internalOf(texture).useMipMaps = true;
    for (const { level, data } of t.levels.slice(1)) replaceLevel(texture, level, data, t);
  }
  setSampling(texture, t.sampling);
  return texture;
}

/** @param {Scene} scene @param {TextureDescription} t @returns {BaseTexture} */
function fromImage(scene, t) {
  const [generates, mode] = [t.mipmaps === "generated", samplingMode(t.sampling)];
  if (t.image instanceof HTMLCanvasElement) {
    const texture = new DynamicTexture("canvas", t.image, scene, generates, mode);
    texture.update(t.flipY, t.premultiply);
    texture.metadata = { isPremultiplied: t.premultiply };
    return texture;
  }
  return new Texture(newUrl(), scene, {
    buffer: /** @type {ImageBitmap | HTMLImageElement} */ (t.image),
    noMipmap: !generates,
    invertY: t.flipY,
    samplingMode: mode,
    useSRGBBuffer: t.format.endsWith("srgb"),
  });
}

/** @param {Scene} scene @param {TextureDescription} t @returns {BaseTexture} */
function fromArrays(scene, t) {
  if (compressionOf(scene.getEngine(), t)) return createS3tc(scene, t);
  const [format, type] = FORMATS[t.format];
  const { data = null, slices = null } = t.levels[0] ?? {};
  const { width, height, layers } = t;
  const how = /** @type {const} */ ([t.mipmaps === "generated", t.flipY, samplingMode(t.sampling)]);
  const levels = t.mipmaps === "supplied" ? t.levelCount : undefined;
  switch (t.dimension) {
    case "cube":
      return new RawCubeTexture(scene, slices, width, format, type, ...how);
    case "array":
      return new RawTexture2DArray(data, width, height, layers, format, scene, ...how, type, 0, levels);
    case "3d":
      return new RawTexture3D(data, width, height, layers, format, scene, ...how, type);
    default:
      return new RawTexture(
        data,
        width,
        height,
        format,
        scene,
        ...how,
        type,
        0,
        t.format.endsWith("srgb"),
        false,
        levels,
      );
  }
}

/** @param {BaseTexture} texture @param {TextureChange} change @param {TextureDescription} t */
function replaceWhole(texture, change, t) {
  if (texture instanceof DynamicTexture) texture.update(t.flipY, t.premultiply);
  else replaceLevel(texture, change.level, /** @type {TypedArray} */ (change.whole), t);
}

/** @param {BaseTexture} texture @param {number} level @param {TypedArray} data @param {TextureDescription} t */
function replaceLevel(texture, level, data, t) {
  if (texture instanceof RawTexture3D) texture.update(data);
  else if (texture instanceof RawTexture || texture instanceof RawTexture2DArray) {
    if (level === 0) texture.update(data);
    else texture.updateMipLevel(data, level);
  } else if (texture instanceof RawCubeTexture) {
    const [internal, length] = [internalOf(texture), data.length / t.layers];
    const engine = internal.getEngine();
    const faces = Array.from({ length: t.layers }, (_, face) =>
      data.subarray(face * length, (face + 1) * length),
    );
    engine.updateRawCubeTexture(
      internal,
      faces,
      ...FORMATS[t.format],
      t.flipY,
      compressionOf(engine, t),
      level,
    );
  } else updateS3tc(internalOf(texture), data, t);
}

/** @param {BaseTexture} texture @param {TextureChange} change @param {TextureDescription} t */
function replaceRegion(texture, { slices, x, y, z, width, height, level }, t) {
  const internal = internalOf(texture);
  // Both engines have this method, but their base class does not declare it.
  const engine = /** @type {ThinEngine} */ (internal.getEngine());
  for (const [index, data] of slices.entries())
    engine.updateTextureData(
      internal,
      data,
      x,
      y,
      width,
      height,
      z + index,
      level,
      t.mipmaps === "generated",
    );
}

/** @param {BaseTexture} texture @param {Sampling} sampling */
function setSampling(texture, sampling) {
  texture.updateSamplingMode(samplingMode(sampling));
  // Anisotropy, which is on by default, would override the filters.
  texture.anisotropicFilteringLevel = 1;
  [texture.wrapU, texture.wrapV, texture.wrapR] = sampling.wrap.map((wrap) => WRAPS[wrap]);
}
