// three 0.188.0, WebGPURenderer: a cube texture of integers is declared to the shader as one of floats, which
// is a validation error.
import * as THREE from "three/webgpu";

const faces = Array.from({ length: 6 }, () => new THREE.DataTexture(new Uint32Array(1), 1, 1));
const texture = new THREE.CubeTexture(faces);
Object.assign(texture, {
  format: THREE.RedIntegerFormat,
  type: THREE.UnsignedIntType,
  generateMipmaps: false,
});
texture.minFilter = texture.magFilter = THREE.NearestFilter;
texture.needsUpdate = true;

const adapter = await navigator.gpu.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] });
const renderer = await new THREE.WebGPURenderer({ device }).init();
device.pushErrorScope("validation");
const quad = new THREE.QuadMesh(new THREE.NodeMaterial());
quad.material.fragmentNode = THREE.TSL.vec4(THREE.TSL.cubeTexture(texture, THREE.TSL.vec3(1)));
renderer.setRenderTarget(new THREE.RenderTarget(1, 1));
quad.render(renderer);
console.log(`expected no error, got ${(await device.popErrorScope()) ? "a validation error" : "no error"}`);
