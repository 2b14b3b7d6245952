// three 0.188.0, WebGPURenderer: drawing a 3D or compressed texture that has no data yet is a validation
// error, since its placeholder is always made as a plain 1×1 2D texture.
import * as THREE from "three/webgpu";

const texture = new THREE.Data3DTexture(null, 2, 2, 2);

const adapter = await navigator.gpu.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] });
const renderer = await new THREE.WebGPURenderer({ device }).init();
device.pushErrorScope("validation");
const quad = new THREE.QuadMesh(new THREE.NodeMaterial());
quad.material.fragmentNode = THREE.TSL.texture3D(texture, THREE.TSL.vec3(0));
renderer.setRenderTarget(new THREE.RenderTarget(1, 1));
quad.render(renderer);
console.log(`expected no error, got ${(await device.popErrorScope()) ? "a validation error" : "no error"}`);
