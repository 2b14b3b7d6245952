// What the WebGPU examples have in common. `?cured` in the URL picks a page's cured version.
import * as THREE from "three/webgpu";

export const cured = new URLSearchParams(location.search).has("cured");

export const renderer = new THREE.WebGPURenderer();
renderer.setSize(160, 120);
document.body.append(renderer.domElement);
await renderer.init();

export const scene = new THREE.Scene();
export const camera = new THREE.PerspectiveCamera(50, 4 / 3, 0.1, 100);
camera.position.z = 14;

export function addShadowLight() {
  renderer.shadowMap.enabled = true;
  const light = new THREE.DirectionalLight(0xffffff, 3);
  light.position.set(2, 4, 8);
  light.castShadow = true;
  light.shadow.mapSize.set(64, 64);
  scene.add(light);
  return light;
}

/** Adds a box for each material, in rows of ten. */
export function addBoxes(materials) {
  const geometry = new THREE.BoxGeometry(0.8, 0.8, 0.8);
  return materials.map((material, index) => {
    const box = new THREE.Mesh(geometry, material);
    box.position.set((index % 10) - 4.5, Math.floor(index / 10) - 2, 0);
    scene.add(box);
    return box;
  });
}
