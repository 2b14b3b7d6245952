// pixi.js 8.23.0, WebGPU: a Buffer whose size is not a multiple of 4 bytes throws. It works on WebGL.
import * as PIXI from "pixi.js";

const renderer = new PIXI.WebGPURenderer();
await renderer.init();
const triangle = new PIXI.Buffer({ data: Uint16Array.of(0, 1, 2), usage: PIXI.BufferUsage.INDEX });

let outcome = "no error";
try {
  renderer.buffer.updateBuffer(triangle);
} catch (error) {
  outcome = error.name;
}
console.log(`expected no error, got ${outcome}`);
