// pixi.js 8.23.0, WebGPU: CompressedSource takes most formats to have 4 bytes a texel. It works on WebGL.
import * as PIXI from "pixi.js";

const renderer = new PIXI.WebGPURenderer();
await renderer.init();
const source = new PIXI.CompressedSource({
  resource: [new Uint8Array(2 * 8)],
  width: 4,
  height: 8,
  format: "etc2-rgb8unorm",
});

const { device } = renderer.gpu;
device.pushErrorScope("validation");
renderer.texture.initSource(source);
console.log(`expected no error, got ${(await device.popErrorScope()) ? "a validation error" : "no error"}`);
