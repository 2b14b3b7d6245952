// three 0.188.0, WebGPU: a mesh that misses a shadow map's resize and its undoing binds the destroyed texture.
import * as THREE from "three/webgpu";

const renderer = await new THREE.WebGPURenderer().init();
renderer.shadowMap.enabled = true;
const sun = Object.assign(new THREE.DirectionalLight(), { castShadow: true });
const mesh = new THREE.Mesh(new THREE.PlaneGeometry(), new THREE.MeshLambertMaterial());
mesh.receiveShadow = true;
const [scene, camera] = [
  new THREE.Scene().add(sun, mesh, mesh.clone()),
  new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1),
];

const { device } = renderer.backend;
device.pushErrorScope("validation");
for (const side of [16, 8, 16]) {
  await new Promise(requestAnimationFrame);
  sun.shadow.mapSize.set(side, side);
  mesh.visible = side === 16;
  renderer.render(scene, camera);
}
console.log(`expected no error, got ${(await device.popErrorScope())?.message.split(" [")[0] ?? "no error"}`);
