// three 0.188.0, WebGPURenderer: premultiplyAlpha does nothing to a DataTexture. WebGLRenderer applies it.
import * as THREE from "three/webgpu";

const texture = new THREE.DataTexture(new Uint8Array([255, 255, 255, 51]), 1, 1);
texture.premultiplyAlpha = texture.needsUpdate = true;

const renderer = await new THREE.WebGPURenderer().init();
const target = new THREE.RenderTarget(1, 1);
const quad = new THREE.QuadMesh(new THREE.NodeMaterial());
quad.material.fragmentNode = THREE.TSL.texture(texture);
renderer.setRenderTarget(target);
quad.render(renderer);
const [red] = await renderer.readRenderTargetPixelsAsync(target, 0, 0, 1, 1);
console.log(`expected 51, got ${red}`);
