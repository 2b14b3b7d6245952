// pixi.js 8.23.0, WebGPU: Buffer.update() reaches only the first renderer that holds the buffer. WebGL's all get it.
import * as PIXI from "pixi.js";

const buffer = new PIXI.Buffer({
  data: new Float32Array(4),
  usage: PIXI.BufferUsage.VERTEX | PIXI.BufferUsage.COPY_DST,
});
for (const renderer of [new PIXI.WebGPURenderer(), new PIXI.WebGPURenderer()]) {
  await renderer.init();
  renderer.buffer.updateBuffer(buffer);
}

let writes = 0;
GPUQueue.prototype.writeBuffer = () => writes++;
buffer.update();
console.log(`expected 2, got ${writes}`);
