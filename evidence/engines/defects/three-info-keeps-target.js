// three 0.188.0, WebGPURenderer: info.resources keeps a disposed render target alive for as long as anything
// that was first drawn into it. Chromium needs --js-flags=--expose-gc.
import * as THREE from "three/webgpu";

const renderer = await new THREE.WebGPURenderer().init();
const quad = new THREE.QuadMesh(new THREE.NodeMaterial());
function drawIntoNewTarget() {
  const target = new THREE.RenderTarget(1, 1);
  renderer.setRenderTarget(target);
  quad.render(renderer);
  renderer.setRenderTarget(null);
  target.dispose();
  return new WeakRef(target);
}

const first = drawIntoNewTarget();
const second = drawIntoNewTarget();
for (let frame = 0; frame < 20; frame++) drawIntoNewTarget();
await new Promise((resolve) => setTimeout(resolve));
await globalThis.gc({ type: "major", execution: "async" });
// Only the first is kept, although the renderer lives on.
const kept = [first, second].filter((reference) => reference.deref());
await renderer.dispose();
console.log(`expected 0, got ${kept.length}`);
