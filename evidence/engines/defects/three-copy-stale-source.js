// three 0.188.0, WebGLRenderer: copyTextureToTexture() ignores needsUpdate on a source that has been uploaded.
import * as THREE from "three";

const renderer = new THREE.WebGLRenderer();
const source = new THREE.DataTexture(new Uint8Array([1, 0, 0, 255]), 1, 1);
source.needsUpdate = true;
renderer.initTexture(source);
source.image.data[0] = 2;
source.needsUpdate = true;

const target = new THREE.WebGLRenderTarget(1, 1);
renderer.initRenderTarget(target);
renderer.copyTextureToTexture(source, target.texture);
const texel = new Uint8Array(4);
renderer.readRenderTargetPixels(target, 0, 0, 1, 1, texel);
console.log(`expected 2, got ${texel[0]}`);
