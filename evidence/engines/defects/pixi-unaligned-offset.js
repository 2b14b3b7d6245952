// pixi.js 8.23.0, WebGPU: Buffer.update() rounds its size to 4 bytes but not its offset. It works on WebGL.
import * as PIXI from "pixi.js";

const renderer = new PIXI.WebGPURenderer();
await renderer.init();
const buffer = new PIXI.Buffer({
  data: new Uint8Array(8),
  usage: PIXI.BufferUsage.VERTEX | PIXI.BufferUsage.COPY_DST,
});
renderer.buffer.updateBuffer(buffer);

const { device } = renderer.gpu;
device.pushErrorScope("validation");
buffer.update(1, 1);
console.log(`expected no error, got ${(await device.popErrorScope()) ? "a validation error" : "no error"}`);
