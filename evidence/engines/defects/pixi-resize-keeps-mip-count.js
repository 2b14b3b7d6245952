// pixi.js 8.23.0, WebGL: a source with autoGenerateMipmaps keeps its old number of levels when it is resized.
import * as PIXI from "pixi.js";

const renderer = await PIXI.autoDetectRenderer({ preference: "webgl" });
const source = new PIXI.BufferImageSource({
  resource: new Uint8Array(16),
  width: 2,
  height: 2,
  autoGenerateMipmaps: true,
});
renderer.texture.initSource(source);
source.resource = new Uint8Array(4 * 16 * 16);
source.resize(16, 16);

const { gl } = renderer;
console.log(`expected 4, got ${gl.getTexParameter(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL)}`);
