// pixi.js 8.23.0, WebGL: lodMaxClamp is ignored. It works on WebGPU.
import * as PIXI from "pixi.js";

const renderer = await PIXI.autoDetectRenderer({ preference: "webgl" });
const source = new PIXI.TextureSource({ width: 4, height: 4, autoGenerateMipmaps: true, lodMaxClamp: 0 });
renderer.texture.initSource(source);

const { gl } = renderer;
console.log(`expected 0, got ${gl.getTexParameter(gl.TEXTURE_2D, gl.TEXTURE_MAX_LOD)}`);
