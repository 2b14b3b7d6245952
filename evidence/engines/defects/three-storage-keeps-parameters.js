// three 0.188.0, WebGPURenderer: a texture keeps the colorSpace and generateMipmaps of its first use.
// WebGLRenderer follows a change of either.
import * as THREE from "three/webgpu";

const texture = new THREE.DataTexture(new Uint8Array(4).fill(188), 1, 1);
texture.needsUpdate = true;

const renderer = await new THREE.WebGPURenderer().init();
const target = new THREE.RenderTarget(1, 1);
const quad = new THREE.QuadMesh(new THREE.NodeMaterial());
quad.material.fragmentNode = THREE.TSL.texture(texture);
renderer.setRenderTarget(target);
quad.render(renderer);

texture.colorSpace = THREE.SRGBColorSpace;
texture.needsUpdate = quad.material.needsUpdate = true;
quad.render(renderer);
const [red] = await renderer.readRenderTargetPixelsAsync(target, 0, 0, 1, 1);
console.log(`expected 128, got ${red}`);
