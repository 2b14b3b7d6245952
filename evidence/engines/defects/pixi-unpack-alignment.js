// pixi.js 8.23.0, WebGL: a buffer whose rows are not a multiple of 4 bytes is not uploaded. It works on WebGPU.
import * as PIXI from "pixi.js";

const renderer = await PIXI.autoDetectRenderer({ preference: "webgl" });
const resource = new Uint8Array(3 * 2);
renderer.texture.initSource(new PIXI.BufferImageSource({ resource, width: 3, height: 2, format: "r8unorm" }));

console.log(`expected 0, got ${renderer.gl.getError()}`);
