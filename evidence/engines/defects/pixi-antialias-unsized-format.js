// pixi.js 8.23.0, WebGL: an antialiased RenderTexture of the format rgba8unorm cannot be drawn into.
import * as PIXI from "pixi.js";

const renderer = new PIXI.WebGLRenderer();
await renderer.init();
const target = PIXI.RenderTexture.create({ width: 1, height: 1, format: "rgba8unorm", antialias: true });
renderer.render({ container: new PIXI.Sprite(PIXI.Texture.WHITE), target });

console.log(`expected 255, got ${renderer.extract.pixels(target).pixels[0]}`);
