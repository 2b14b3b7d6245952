// pixi.js 8.23.0, WebGPU: the usage of a static Buffer has a bit that WebGPU does not define. Firefox refuses the buffer.
import * as PIXI from "pixi.js";

const renderer = new PIXI.WebGPURenderer();
await renderer.init();
const buffer = new PIXI.Buffer({ data: new Float32Array(4), usage: PIXI.BufferUsage.VERTEX });
buffer.static = true;

console.log(`expected ${GPUBufferUsage.VERTEX}, got ${renderer.buffer.getGPUBuffer(buffer).usage}`);
