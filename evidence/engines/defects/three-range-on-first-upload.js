// three 0.188.0, WebGLRenderer: new storage gets only the update ranges, and the rest of the texture stays blank.
// Storage is new at the first use, after a context loss, and after a change of filter or wrap.
import * as THREE from "three";

const texture = new THREE.DataTexture(new Uint8Array(8).fill(255), 2, 1);
texture.addUpdateRange(0, 4);
texture.needsUpdate = true;

const renderer = new THREE.WebGLRenderer();
const target = new THREE.WebGLRenderTarget(2, 1);
const quad = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.MeshBasicMaterial({ map: texture }));
renderer.setRenderTarget(target);
renderer.render(quad, new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1));
const pixels = new Uint8Array(8);
renderer.readRenderTargetPixels(target, 0, 0, 2, 1, pixels);
console.log(`expected 255, got ${pixels[4]}`);
