// three 0.188.0, WebGPURenderer: an 8-bit signed texture is made as a render attachment, which core WebGPU
// does not allow for that format.
import * as THREE from "three/webgpu";

const texture = new THREE.DataTexture(new Int8Array(4), 1, 1, THREE.RGBAFormat, THREE.ByteType);
texture.needsUpdate = true;

const device = await (await navigator.gpu.requestAdapter()).requestDevice();
const renderer = await new THREE.WebGPURenderer({ device }).init();
device.pushErrorScope("validation");
renderer.initTexture(texture);
console.log(`expected no error, got ${(await device.popErrorScope()) ? "a validation error" : "no error"}`);
