// The stock materials of the `picture` profile, one class for each style.

import * as THREE from "three";

const CLASSES = {
  unlit: THREE.MeshBasicMaterial,
  lit: THREE.MeshLambertMaterial,
  sprite: THREE.SpriteMaterial,
};
/** @typedef {keyof typeof CLASSES} Style */
export const STYLES = Object.keys(CLASSES);

/** Opaque objects would be drawn before all transparent ones, whatever their `renderOrder`. */
const IN_RENDER_ORDER = { transparent: true, depthTest: false, depthWrite: false };

export class Materials {
  /** @type {Partial<Record<Style, any>>} */
  #ofVertexColors = {};
  /** @type {Map<any, Partial<Record<Style, any>>>} */
  #ofTextures = new Map();
  /** They are kept for other textures, since a shader goes with its last material. @type {Record<string, any[]>} */
  #spare = { unlit: [], lit: [], sprite: [] };

  /** All meshes of a style share it. @param {Style} style */
  ofVertexColors(style) {
    return (this.#ofVertexColors[style] ??= new CLASSES[style]({ ...IN_RENDER_ORDER, vertexColors: true }));
  }

  /** All sprites of a texture and a style share it. @param {any} map @param {Style} style */
  ofTexture(map, style) {
    const materials = this.#ofTextures.get(map) ?? {};
    this.#ofTextures.set(map, materials);
    const material = (materials[style] ??= this.#spare[style].pop() ?? texturedMaterial(style));
    const blending = map.premultiplyAlpha ? THREE.CustomBlending : THREE.NormalBlending;
    if (material.map !== map || material.blending !== blending)
      Object.assign(material, { map, blending, needsUpdate: true });
    return material;
  }

  /** @param {any} map */
  forget(map) {
    for (const [style, material] of Object.entries(this.#ofTextures.get(map) ?? {}))
      this.#spare[style].push(Object.assign(material, { map: null }));
    this.#ofTextures.delete(map);
  }
}

/** @param {Style} style */
function texturedMaterial(style) {
  return new CLASSES[style]({
    ...IN_RENDER_ORDER,
    // A camera whose y grows downwards sees the stock geometries in a mirror.
    side: THREE.BackSide,
    // For CustomBlending. `premultipliedAlpha` would multiply by alpha a second time, in the shader.
    blendSrc: THREE.OneFactor,
  });
}
