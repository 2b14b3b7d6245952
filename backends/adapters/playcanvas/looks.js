/** The stock materials and the sprite that show a texture. They live as long as it does. */

import * as pc from "playcanvas";

/** @import { Textured } from "./textures.js" */

/** Every material blends, as the sprites' own does, so that all are drawn in one order. @param {boolean} isLit */
function createMaterial(isLit) {
  const material = new pc.StandardMaterial();
  material.blendType = pc.BLEND_PREMULTIPLIED;
  material.depthWrite = false;
  if (!isLit) {
    material.useLighting = false;
    material.diffuse = pc.Color.BLACK;
    material.emissive = pc.Color.WHITE;
  }
  return material;
}

export function createVertexColorMaterial() {
  const material = createMaterial(false);
  material.emissiveVertexColor = true;
  material.update();
  return material;
}

/** @param {Textured} textured @param {boolean} isLit @param {boolean} isTranslucent */
export function materialOf({ texture, looks }, isLit, isTranslucent) {
  const isPremultiplied = texture.premultiplyAlpha;
  const key = [isLit, isTranslucent, isPremultiplied].join();
  if (looks.has(key)) return /** @type {pc.StandardMaterial} */ (looks.get(key));

  const material = createMaterial(isLit);
  if (isLit) material.diffuseMap = texture;
  else material.emissiveMap = texture;
  if (isTranslucent) material.opacityMap = texture;
  material.onUpdateShader = (options) => {
    // A sprite does not decode a texture that is not sRGB, so the cameras do not encode, and nor may this decode.
    Object.assign(options, { diffuseEncoding: "linear", emissiveEncoding: "linear" });
    // The blend stays as it is, and the shader no longer multiplies by alpha.
    if (isPremultiplied) options.litOptions.blendType = pc.BLEND_NORMAL;
    return options;
  };
  material.update();
  looks.set(key, material);
  return material;
}

/** All of the texture, hanging from its top left corner. It follows a texture that changes size. @param {Textured} textured */
export function spriteOf({ texture, looks }) {
  const { width, height } = texture;
  const frame = { rect: new pc.Vec4(0, 0, width, height), pivot: new pc.Vec2(0, 1), border: new pc.Vec4() };
  let sprite = /** @type {pc.Sprite | undefined} */ (looks.get("sprite"));
  if (!sprite) {
    const atlas = Object.assign(new pc.TextureAtlas(), { texture, frames: { whole: frame } });
    // Only the setter has it follow the atlas.
    sprite = Object.assign(new pc.Sprite(texture.device), { frameKeys: ["whole"], atlas });
    looks.set("sprite", sprite);
  } else if (!Object.values(sprite.atlas.frames)[0].rect.equals(frame.rect)) {
    sprite.atlas.setFrame("whole", frame);
  }
  return sprite;
}
