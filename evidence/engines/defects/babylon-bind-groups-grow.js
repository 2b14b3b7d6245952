// Babylon.js 9.37.1, WebGPU: the bind groups of a texture stay in a cache after the texture is disposed of.
import { Camera } from "@babylonjs/core/Cameras/camera.js";
import { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import { Layer } from "@babylonjs/core/Layers/layer.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";

const made = [];
const { createBindGroup } = GPUDevice.prototype;
GPUDevice.prototype.createBindGroup = function (descriptor) {
  const group = createBindGroup.call(this, descriptor);
  made.push(new WeakRef(group));
  return group;
};

const engine = new WebGPUEngine(document.createElement("canvas"));
await engine.initAsync();
const scene = new Scene(engine);
new Camera("camera", Vector3.Zero(), scene);
const layer = new Layer("layer", null, scene);
for (let frame = 0; frame < 100; frame++) {
  layer.texture = RawTexture.CreateRGBATexture(new Uint8Array(4), 1, 1, scene, false);
  while (!layer.isReady()) await new Promise((resolve) => setTimeout(resolve));
  engine.beginFrame();
  scene.render();
  engine.endFrame();
  layer.texture.dispose();
}

await new Promise((resolve) => setTimeout(resolve, 100));
await globalThis.gc({ type: "major", execution: "async" }); // needs --js-flags=--expose-gc
const kept = made.filter((reference) => reference.deref()).length;
console.log(`expected a few, got ${kept >= 100 ? "100 or more" : "a few"}`);
