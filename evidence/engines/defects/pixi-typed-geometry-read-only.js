// pixi.js 8.23.0, WebGPU: a Geometry that is made of typed arrays cannot be updated. One of plain arrays can.
import * as PIXI from "pixi.js";

const renderer = new PIXI.WebGPURenderer();
await renderer.init();
const geometry = new PIXI.Geometry({ attributes: { aPosition: Float32Array.of(0, 0, 1, 0, 0, 1) } });
const buffer = geometry.getBuffer("aPosition");
renderer.buffer.getGPUBuffer(buffer);

const { device } = renderer.gpu;
device.pushErrorScope("validation");
buffer.data[0] = 2;
buffer.update();
console.log(`expected no error, got ${(await device.popErrorScope()) ? "a validation error" : "no error"}`);
