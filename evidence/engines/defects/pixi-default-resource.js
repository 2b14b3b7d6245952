// pixi.js 8.23.0, WebGL: a BufferImageSource with no resource gets floats, whatever its format. It works on WebGPU.
import * as PIXI from "pixi.js";

const renderer = await PIXI.autoDetectRenderer({ preference: "webgl" });
renderer.texture.initSource(new PIXI.BufferImageSource({ width: 2, height: 2, format: "rgba8unorm" }));

console.log(`expected 0, got ${renderer.gl.getError()}`);
