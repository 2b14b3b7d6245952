// pixi.js 8.23.0, WebGPU: from its second upload on, an image element loses the colour of its translucent texels.
import * as PIXI from "pixi.js";

const renderer = new PIXI.WebGPURenderer();
await renderer.init();
// One texel, with a red of 200 and an alpha of 1.
const resource = new Image();
resource.src =
  "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR4nGM4wcDACAADJgDK2VfvswAAAABJRU5ErkJggg==";
await resource.decode();
const source = new PIXI.ImageSource({ resource, format: "rgba8unorm", alphaMode: "no-premultiply-alpha" });
renderer.texture.initSource(source);
// A lost device and the garbage collector do the same.
source.unload();

const { device } = renderer.gpu;
const buffer = device.createBuffer({ size: 4, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
const encoder = device.createCommandEncoder();
encoder.copyTextureToBuffer({ texture: renderer.texture.getGpuSource(source) }, { buffer }, [1, 1]);
device.queue.submit([encoder.finish()]);
await buffer.mapAsync(GPUMapMode.READ);
console.log(`expected 200, got ${new Uint8Array(buffer.getMappedRange())[0]}`);
