// pixi.js 8.23.0, WebGPU: a format that cannot be rendered to cannot be sampled either. It works on WebGL.
import * as PIXI from "pixi.js";

const renderer = new PIXI.WebGPURenderer();
await renderer.init();
const source = new PIXI.BufferImageSource({
  resource: new Uint32Array(1),
  width: 1,
  height: 1,
  format: "rgb9e5ufloat",
});

const { device } = renderer.gpu;
device.pushErrorScope("validation");
renderer.texture.initSource(source);
console.log(`expected no error, got ${(await device.popErrorScope()) ? "a validation error" : "no error"}`);
