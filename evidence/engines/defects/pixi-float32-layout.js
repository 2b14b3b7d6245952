// pixi.js 8.23.0, WebGPU: an rgba32float texture cannot be bound, even with scaleMode "nearest". It works on WebGL.
import * as PIXI from "pixi.js";

const renderer = new PIXI.WebGPURenderer();
await renderer.init();
const map = new PIXI.BufferImageSource({
  resource: new Float32Array(4),
  width: 1,
  height: 1,
  scaleMode: "nearest",
});
const source = `
  @group(0) @binding(0) var map: texture_2d<f32>;
  @vertex fn place(@location(0) corner: vec2f) -> @builtin(position) vec4f { return vec4f(corner, 0, 1); }
  @fragment fn show() -> @location(0) vec4f { return textureLoad(map, vec2(0), 0); }`;
const gpu = { vertex: { source, entryPoint: "place" }, fragment: { source, entryPoint: "show" } };
const shader = PIXI.Shader.from({ gpu, resources: { map } });
const geometry = new PIXI.Geometry({ attributes: { corner: [0, 0, 0, 0, 0, 0] } });
const target = PIXI.RenderTexture.create({ width: 1, height: 1 });

const { device } = renderer.gpu;
device.pushErrorScope("validation");
renderer.render({ container: new PIXI.Mesh({ geometry, shader }), target });
console.log(`expected no error, got ${(await device.popErrorScope()) ? "a validation error" : "no error"}`);
