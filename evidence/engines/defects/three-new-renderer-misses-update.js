// three 0.188.0, WebGPURenderer: a material remembers the number of the render that last checked it for changes,
// but each renderer counts from the start. One that takes over, as after a device loss, misses a needsUpdate.
import * as THREE from "three/webgpu";

const map = new THREE.DataTexture(new Uint8Array(4).fill(255), 1, 1);
map.needsUpdate = true;
const quad = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.MeshBasicMaterial({ map }));
const camera = new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1);

async function renderTwice(between) {
  const [renderer, target] = [await new THREE.WebGPURenderer().init(), new THREE.RenderTarget(1, 1)];
  renderer.setRenderTarget(target);
  renderer.render(quad, camera);
  between();
  renderer.render(quad, camera);
  return renderer.readRenderTargetPixelsAsync(target, 0, 0, 1, 1);
}

await renderTwice(() => {});
const [red] = await renderTwice(() => {
  map.image.data[0] = 0;
  map.needsUpdate = true;
});
console.log(`expected 0, got ${red}`);
