// pixi.js 8.23.0, WebGPU: a BufferImageSource is not premultiplied on upload. On WebGL it is.
import * as PIXI from "pixi.js";

const renderer = new PIXI.WebGPURenderer();
await renderer.init();
const source = new PIXI.BufferImageSource({
  resource: Uint8Array.of(255, 255, 255, 51),
  width: 1,
  height: 1,
  format: "rgba8unorm",
  alphaMode: "premultiply-alpha-on-upload",
});

const { device } = renderer.gpu;
const buffer = device.createBuffer({ size: 4, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
const encoder = device.createCommandEncoder();
encoder.copyTextureToBuffer({ texture: renderer.texture.getGpuSource(source) }, { buffer }, [1, 1]);
device.queue.submit([encoder.finish()]);
await buffer.mapAsync(GPUMapMode.READ);
console.log(`expected 51, got ${new Uint8Array(buffer.getMappedRange())[0]}`);
