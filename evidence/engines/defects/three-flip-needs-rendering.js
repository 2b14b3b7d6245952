// three 0.188.0, WebGPURenderer: flipY on a DataTexture is a validation error if its format is of integers,
// or cannot be rendered to.
import * as THREE from "three/webgpu";

const texture = new THREE.DataTexture(
  new Uint32Array(2),
  1,
  2,
  THREE.RedIntegerFormat,
  THREE.UnsignedIntType,
);
texture.flipY = texture.needsUpdate = true;

const adapter = await navigator.gpu.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] });
const renderer = await new THREE.WebGPURenderer({ device }).init();
device.pushErrorScope("validation");
renderer.initTexture(texture);
console.log(`expected no error, got ${(await device.popErrorScope()) ? "a validation error" : "no error"}`);
