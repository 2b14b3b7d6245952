// pixi.js 8.23.0, WebGPU: a Buffer does not grow for as many elements of a wider type. It works on WebGL.
import * as PIXI from "pixi.js";

const renderer = new PIXI.WebGPURenderer();
await renderer.init();
const buffer = new PIXI.Buffer({
  data: new Uint16Array(6),
  usage: PIXI.BufferUsage.INDEX | PIXI.BufferUsage.COPY_DST,
});
renderer.buffer.updateBuffer(buffer);
buffer.data = new Uint32Array(6);

console.log(`expected 24, got ${renderer.buffer.getGPUBuffer(buffer).size}`);
