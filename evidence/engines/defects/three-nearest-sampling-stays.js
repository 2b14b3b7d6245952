// three 0.188.0, WebGPURenderer: a texture that was drawn with nearest filters ignores a later change of its
// wraps or filters.
import * as THREE from "three/webgpu";

const texture = new THREE.DataTexture(new Uint8Array([255, 0, 0, 255, 0, 0, 0, 255]), 2, 1);
texture.offset.x = 0.75; // The pixel's centre is at u = 1.25, which repeats to the first texel.
texture.needsUpdate = true;

const renderer = await new THREE.WebGPURenderer().init();
const target = new THREE.RenderTarget(1, 1);
const mesh = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.MeshBasicMaterial({ map: texture }));
const camera = new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1);
renderer.setRenderTarget(target);
renderer.render(mesh, camera);

texture.wrapS = THREE.RepeatWrapping;
texture.needsUpdate = true;
renderer.render(mesh, camera);
const [red] = await renderer.readRenderTargetPixelsAsync(target, 0, 0, 1, 1);
console.log(`expected 255, got ${red}`);
