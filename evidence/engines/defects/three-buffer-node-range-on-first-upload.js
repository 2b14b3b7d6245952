// three 0.188.0, WebGPURenderer: a new uniform buffer gets only the update ranges of its BufferNode, and the
// rest stays zero.
import * as THREE from "three/webgpu";

const node = THREE.TSL.buffer(new Float32Array(8).fill(1), "vec4", 2);
node.addUpdateRange(0, 4);

const renderer = await new THREE.WebGPURenderer().init();
const target = new THREE.RenderTarget(1, 1);
const quad = new THREE.QuadMesh(new THREE.NodeMaterial());
quad.material.fragmentNode = node.element(1);
renderer.setRenderTarget(target);
quad.render(renderer);
const [red] = await renderer.readRenderTargetPixelsAsync(target, 0, 0, 1, 1);
console.log(`expected 255, got ${red}`);
