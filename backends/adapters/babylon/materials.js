// The stock materials of a picture.

import { Constants } from "@babylonjs/core/Engines/constants.js";
import { Material } from "@babylonjs/core/Materials/material.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";

/** @import { BaseTexture, Scene } from "@babylonjs/core" */

export class Materials {
  /** @type {WeakMap<BaseTexture, Map<boolean, StandardMaterial>>} */
  #byTexture = new WeakMap();
  #scene;

  /** @param {Scene} scene */
  constructor(scene) {
    this.#scene = scene;
    /** All meshes share it. */
    this.plain = this.#create(false);
  }

  /** It lives as long as the texture. @param {BaseTexture} texture @param {boolean} isLit @param {boolean} isTranslucent */
  showing(texture, isLit, isTranslucent) {
    const materials = this.#byTexture.get(texture) ?? new Map();
    this.#byTexture.set(texture, materials);
    if (materials.has(isLit)) return materials.get(isLit);

    const material = this.#create(isLit);
    material.diffuseTexture = texture;
    if (isTranslucent) blend(material, texture);
    materials.set(isLit, material);
    texture.onDisposeObservable.addOnce(() => material.dispose());
    return material;
  }

  /** @param {boolean} isLit */
  #create(isLit) {
    const material = new StandardMaterial("stock", this.#scene);
    material.specularColor = Color3.Black();
    if (!isLit) {
      material.disableLighting = true;
      material.emissiveColor = Color3.White();
    }
    return material;
  }
}

/** @param {StandardMaterial} material @param {BaseTexture} texture */
function blend(material, texture) {
  texture.hasAlpha = material.useAlphaFromDiffuseTexture = true;
  material.transparencyMode = Material.MATERIAL_ALPHABLEND;
  // ALPHA_PREMULTIPLIED has the same factors, but also has the shader multiply by alpha.
  if (texture.metadata?.isPremultiplied) material.alphaMode = Constants.ALPHA_SRC_DSTONEMINUSSRCALPHA;
}
