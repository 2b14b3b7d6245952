// Which of three's classes holds a texture, and where each keeps its data.

import * as THREE from "three";

import { FORMATS } from "./tables.js";

/** @import { TextureDescription, Level } from "gpuconform" */

const DATA_CLASSES = {
  "2d": THREE.DataTexture,
  array: THREE.DataArrayTexture,
  cube: THREE.CubeTexture,
  "3d": THREE.Data3DTexture,
};
/** @type {Record<string, any>} */
const COMPRESSED_CLASSES = {
  "2d": THREE.CompressedTexture,
  array: THREE.CompressedArrayTexture,
  cube: THREE.CompressedCubeTexture,
};

/** @param {TextureDescription} t @param {string} videoFormat the one format that a video texture may have */
export function classOf(t, videoFormat) {
  if (t.image instanceof VideoFrame && t.format === videoFormat) return THREE.VideoFrameTexture;
  if (t.image) return THREE.Texture;
  return (/^(bc|etc|astc)/.test(t.format) ? COMPRESSED_CLASSES : DATA_CLASSES)[t.dimension];
}

/** @param {any} Class @param {TextureDescription} t */
export function emptyTexture(Class, t) {
  const texture = Class === THREE.CompressedCubeTexture ? new Class([t]) : new Class();
  [texture.format, texture.type] = FORMATS[t.format];
  // Rows are tightly packed, and a CubeTexture would take them as padded to 4 bytes.
  texture.unpackAlignment = 1;
  return texture;
}

/**
 * A texture's `image` and `mipmaps`.
 * @param {any} texture
 * @param {TextureDescription} t
 * @returns {{image: unknown, mipmaps: unknown[]}}
 */
export function contentsOf(texture, t) {
  if (t.image) return { image: t.image, mipmaps: [] };
  const { width, height, levels } = t;
  if (texture.isCompressedCubeTexture) {
    const image = Array.from({ length: 6 }, (_, face) => ({
      width,
      height,
      mipmaps: levels.map((level) => imageOf(level, level.slices[face])),
    }));
    return { image, mipmaps: [] };
  }
  if (texture.isCubeTexture) {
    // Unlike every other class, a CubeTexture has only the levels below the first in `mipmaps`.
    const [image = [], ...smaller] = levels.map(facesOf);
    return { image, mipmaps: smaller.map((faces) => new THREE.CubeTexture(faces)) };
  }
  const isLayered = t.dimension !== "2d";
  const images = levels.map((level) => ({ ...imageOf(level), ...(isLayered && { depth: level.layers }) }));
  const size = { width, height, ...(isLayered && { depth: t.layers }) };
  if (texture.isCompressedTexture) return { image: size, mipmaps: images };
  return { image: images[0] ?? { ...size, data: null }, mipmaps: t.mipmaps === "supplied" ? images : [] };
}

/** @param {Level} level */
function imageOf(level, data = level.data) {
  return { data, width: level.width, height: level.height };
}

/** @param {Level} level */
function facesOf({ slices, width, height }) {
  return slices.map((face) => new THREE.DataTexture(face, width, height));
}
