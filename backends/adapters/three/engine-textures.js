// The textures of an engine's profiles, which are the same objects for both renderers.

import * as THREE from "three";

import { FILTERS, FORMATS, WRAPS } from "./tables.js";
import { classOf, contentsOf, emptyTexture } from "./texture-classes.js";

/** @import { Adapter, Sampling, TextureChange, TextureDescription } from "gpuconform" */
/** @import { Painter } from "./engine.js" */
/** @typedef {Pick<TextureChange, "x" | "y" | "z" | "width" | "height" | "layers">} Region */

/** Older releases have the second name. */
const Source = THREE.TextureSource ?? THREE.Source;
/** The sources that two textures have had. @type {WeakSet<object>} */
const sharedSources = new WeakSet();
/** A canvas is resized in place, so a texture cannot tell what size it had. @type {WeakMap<object, string>} */
const shapes = new WeakMap();

/**
 * @param {Painter} painter
 * @param {(texture: any) => void} forget gives up whatever was made to draw a texture
 * @returns {Adapter["texture"]}
 */
export function textures(painter, forget) {
  /** @param {TextureDescription} t */
  function create(t) {
    const texture = emptyTexture(classOf(t, painter.videoFormat), t);
    shapes.set(texture, shapeOf(t));
    configure(texture, t);
    Object.assign(texture, contentsOf(texture, t));
    if (t.sharedWith) sharedSources.add((texture.source = t.sharedWith.source));
    if (hasData(t)) texture.needsUpdate = true;
    return texture;
  }

  /** @param {any} texture */
  function dispose(texture) {
    forget(texture);
    texture.dispose();
  }

  /** @param {any} texture @param {Region} region */
  function mark(texture, { x, y, z, width, height, layers }) {
    // Also for the whole texture, since `needsUpdate` means "everything" only until the next part is added.
    for (let layer = z; layer < z + layers; layer++) texture.addLayerUpdate?.(layer);
    if (painter.hasUpdateRanges && takesRanges(texture))
      for (let row = y; row < y + height; row++)
        texture.addUpdateRange(4 * (row * texture.width + x), 4 * width);
    texture.needsUpdate = true;
  }

  return {
    create,
    dispose,
    draw: (texture, t) => painter.drawTexture(texture, t),
    announce: mark,
    copy(texture, source, { sourceX, sourceY, x, y, width, height }) {
      const from = new THREE.Box2(
        new THREE.Vector2(sourceX, sourceY),
        new THREE.Vector2(sourceX + width, sourceY + height),
      );
      painter.renderer.copyTextureToTexture(source, texture, from, new THREE.Vector2(x, y));
    },
    setSampling(texture, sampling, t) {
      setSampling(texture, sampling);
      if (hasData(t)) texture.needsUpdate = true;
    },
    redefine(texture, t) {
      // Texture's manual: dimensions, format and type cannot be changed; dispose of it and make a new one.
      const hasClass = texture.constructor === classOf(t, painter.videoFormat);
      if (!hasClass || shapes.get(texture) !== shapeOf(t) || !hasData(t)) {
        dispose(texture);
        return create(t);
      }
      // Setting `image` would change the other texture too.
      if (sharedSources.has(texture.source)) texture.source = new Source();
      configure(texture, t);
      Object.assign(texture, contentsOf(texture, t));
      texture.clearUpdateRanges?.();
      mark(texture, { x: 0, y: 0, z: 0, width: t.width, height: t.height, layers: t.layers });
    },
  };
}

/** @param {TextureDescription} t */
const hasData = (t) => Boolean(t.image || t.levels.length);

/** @param {TextureDescription} t */
const shapeOf = (t) => [t.width, t.height, t.layers, t.mipmaps === "supplied", ...FORMATS[t.format]].join();

/** Ranges are rows of level 0, in a 2D RGBA array. A flipped texture only changes whole. @param {any} texture */
function takesRanges({ isDataTexture, format, type, mipmaps, flipY }) {
  const hasFourElements = format === THREE.RGBAFormat && type !== THREE.UnsignedShort4444Type;
  return isDataTexture && hasFourElements && !mipmaps.length && !flipY;
}

/** @param {any} texture @param {TextureDescription} t */
function configure(texture, t) {
  texture.colorSpace = t.format.endsWith("srgb") ? THREE.SRGBColorSpace : THREE.NoColorSpace;
  texture.generateMipmaps = t.mipmaps === "generated";
  texture.flipY = t.flipY;
  texture.premultiplyAlpha = t.premultiply;
  setSampling(texture, t.sampling);
}

/** @param {any} texture @param {Sampling} sampling */
function setSampling(texture, { filter, minFilter, wrap: [u, v, w] }) {
  texture.magFilter = FILTERS[filter];
  texture.minFilter = FILTERS[minFilter];
  texture.wrapS = WRAPS[u];
  texture.wrapT = WRAPS[v];
  if ("wrapR" in texture) texture.wrapR = WRAPS[w];
}
