// pixi.js 8.23.0, WebGPU: copyToTexture() throws unless it is called during a render.
import * as PIXI from "pixi.js";

const renderer = new PIXI.WebGPURenderer();
await renderer.init();
const size = { width: 1, height: 1 };
const [source, destination] = [PIXI.RenderTexture.create(size), PIXI.RenderTexture.create(size)];
renderer.render({ container: new PIXI.Sprite(PIXI.Texture.WHITE), target: source });

let outcome = "a copy";
try {
  renderer.renderTarget.copyToTexture(source, destination, { x: 0, y: 0 }, size, { x: 0, y: 0 });
} catch (error) {
  outcome = error.name;
}
console.log(`expected a copy, got ${outcome}`);
