/** Each texture is a DynamicTexture with a model of its own, so that its bindings last as long as they would in a scene. */

import { Texture, textureFormatDecoder } from "@luma.gl/core";
import { DynamicTexture } from "@luma.gl/engine";
import { shadersFor } from "./shaders.js";
import { copy, packed } from "./transfers.js";

/** @import { Level, Sampling, TextureDescription, TexturePart } from "gpuconform" */
/** @import { SamplerProps, TextureFormat } from "@luma.gl/core" */
/** @import { DynamicTextureProps, Model } from "@luma.gl/engine" */
/** @import { Stage } from "./stage.js" */
/** @typedef {{texture: DynamicTexture, model: Model}} Textured */

/** The engine's names for these end in "-webgl". */
export const WEBGL_FORMATS = ["rgb8unorm", "rgb32float", "rgb565unorm", "rgba4unorm"];
const FACES = ["+X", "-X", "+Y", "-Y", "+Z", "-Z"];

/** @param {Stage} stage @returns {TexturePart<Textured>} */
export function textures(stage) {
  /** @param {TextureDescription} t */
  async function create(t) {
    const data = initialData(t);
    const { width, height, sampling } = t;
    const props = { ...fixedProps(t), width, height, sampler: samplerProps(sampling), data };
    const texture = new DynamicTexture(stage.device, /** @type {DynamicTextureProps} */ (props));
    await texture.ready;
    if (!data) writeAll(texture, t);
    return { texture, model: stage.model({ ...shadersFor(t), bindings: { map: texture } }) };
  }

  /** @param {Textured} textured */
  function dispose({ texture, model }) {
    model.destroy();
    texture.destroy();
  }

  return {
    create,
    dispose,
    draw: ({ model }) => stage.draw(model),
    copy: ({ texture }, source, region) => copy(texture.texture, source.texture.texture, region),
    read: async ({ texture }) => packed(texture.texture, new Uint8Array(await texture.readAsync())),
    setSampling: ({ texture }, sampling) => texture.setSampler(samplerProps(sampling)),

    update({ texture }, change, t) {
      if (change.image) return writeAll(texture, t);
      writeRegion(texture, change);
      if (t.mipmaps === "generated") texture.generateMipmaps();
    },

    redefine(textured, t) {
      const { texture } = textured;
      if (!includes(texture.props, fixedProps(t))) {
        dispose(textured);
        return create(t);
      }
      const sampler = samplerProps(t.sampling);
      const hasNewSampling = !includes(texture.sampler.props, sampler);
      texture.resize({ width: t.width, height: t.height });
      if (hasNewSampling) texture.setSampler(sampler);
      writeAll(texture, t);
      return textured;
    },
  };
}

/** @param {Record<string, unknown>} props @param {object} some */
const includes = (props, some) => Object.entries(some).every(([name, value]) => props[name] === value);

/** @param {TextureDescription} t */
const formatOf = ({ format }) =>
  /** @type {TextureFormat} */ (WEBGL_FORMATS.includes(format) ? `${format}-webgl` : format);

/** What a texture cannot change. @param {TextureDescription} t */
function fixedProps(t) {
  const mipmaps = t.mipmaps === "generated";
  return {
    dimension: t.dimension === "array" ? "2d-array" : t.dimension,
    format: formatOf(t),
    depth: t.layers,
    // WebGPU copies an image by rendering. The engine adds what it needs to generate levels.
    usage: Texture.SAMPLE | Texture.COPY_SRC | Texture.COPY_DST | (t.image ? Texture.RENDER : 0),
    mipmaps,
    mipLevels: mipmaps ? "auto" : t.levelCount,
  };
}

/** @param {Sampling} sampling @returns {SamplerProps} */
function samplerProps({ mag, min, mip, wrap }) {
  const [addressModeU, addressModeV, addressModeW] = wrap.map((name) =>
    name === "mirrored-repeat" ? "mirror-repeat" : name,
  );
  return { magFilter: mag, minFilter: min, mipmapFilter: mip, addressModeU, addressModeV, addressModeW };
}

/**
 * The constructor has no options for an image. It takes the same levels for every slice, which a 3D texture does not
 * have, and drops levels that are smaller than a block. Such data is written afterwards.
 * @param {TextureDescription} t
 */
function initialData(t) {
  if (t.image) return t.flipY || t.premultiply ? null : t.image;
  if (t.levels.length === 0) return null;
  const wouldLoseLevels = t.dimension === "3d" || textureFormatDecoder.isCompressed(formatOf(t));
  if (t.mipmaps === "supplied" && wouldLoseLevels) return null;
  const slices = t.levels[0].slices.map((_, z) =>
    t.levels.map(({ width, height, slices }) => ({ width, height, data: slices[z] })),
  );
  if (t.dimension === "cube") return Object.fromEntries(FACES.map((face, z) => [face, slices[z]]));
  return t.dimension === "2d" ? slices[0] : slices;
}

/** @param {DynamicTexture} texture @param {TextureDescription} t */
function writeAll(texture, { image, flipY, premultiply, levels, mipmaps }) {
  if (image) texture.texture.copyExternalImage({ image, flipY, premultipliedAlpha: premultiply });
  for (const level of levels) writeRegion(texture, level);
  if (mipmaps === "generated") texture.generateMipmaps();
}

/** @param {DynamicTexture} dynamic @param {Level & {x?: number, y?: number, z?: number}} region */
function writeRegion({ texture }, { level, x, y, z = 0, width, height, layers, data, slices }) {
  const place = { mipLevel: level, x, y, width, height };
  if (texture.dimension !== "cube")
    return texture.writeData(data, { ...place, z, depthOrArrayLayers: layers });
  // In a cube map, z is documented to select one face.
  slices.forEach((face, index) => texture.writeData(face, { ...place, z: z + index, depthOrArrayLayers: 1 }));
}
