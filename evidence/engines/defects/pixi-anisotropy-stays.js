// pixi.js 8.23.0, WebGL: maxAnisotropy cannot be lowered to 1.
import * as PIXI from "pixi.js";

const renderer = await PIXI.autoDetectRenderer({ preference: "webgl" });
const source = new PIXI.TextureSource({ width: 4, height: 4, maxAnisotropy: 4 });
renderer.texture.initSource(source);
source.style.maxAnisotropy = 1;
source.style.update();

const { gl } = renderer;
const { TEXTURE_MAX_ANISOTROPY_EXT } = gl.getExtension("EXT_texture_filter_anisotropic");
console.log(`expected 1, got ${gl.getTexParameter(gl.TEXTURE_2D, TEXTURE_MAX_ANISOTROPY_EXT)}`);
