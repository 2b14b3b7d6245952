// three 0.188.0, WebGPURenderer: a 1×1 texture that was drawn before it had data goes on showing the
// placeholder.
import * as THREE from "three/webgpu";

const texture = new THREE.DataTexture(null, 1, 1);

const renderer = await new THREE.WebGPURenderer().init();
const target = new THREE.RenderTarget(1, 1);
const quad = new THREE.QuadMesh(new THREE.NodeMaterial());
quad.material.fragmentNode = THREE.TSL.texture(texture);
renderer.setRenderTarget(target);
quad.render(renderer);

texture.image.data = new Uint8Array(4).fill(255);
texture.needsUpdate = true;
quad.render(renderer);
const [red] = await renderer.readRenderTargetPixelsAsync(target, 0, 0, 1, 1);
console.log(`expected 255, got ${red}`);
