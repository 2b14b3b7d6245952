// three 0.188.0, WebGPURenderer: generateMipmaps on a Data3DTexture raises a validation error.
import * as THREE from "three/webgpu";

const texture = new THREE.Data3DTexture(new Uint8Array(32), 2, 2, 2);
texture.generateMipmaps = texture.needsUpdate = true;

const adapter = await navigator.gpu.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] });
const renderer = await new THREE.WebGPURenderer({ device }).init();
device.pushErrorScope("validation");
renderer.initTexture(texture);
console.log(`expected no error, got ${(await device.popErrorScope()) ? "a validation error" : "no error"}`);
