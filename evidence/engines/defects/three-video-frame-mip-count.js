// three 0.188.0, WebGLRenderer: a Texture of a VideoFrame gets no storage unless generateMipmaps is turned
// off.
import * as THREE from "three";

const frame = new VideoFrame(new Uint8Array(16), {
  format: "RGBA",
  codedWidth: 2,
  codedHeight: 2,
  timestamp: 0,
});
const texture = new THREE.Texture(frame);
texture.needsUpdate = true;
const renderer = new THREE.WebGLRenderer();
renderer.initTexture(texture);
frame.close();
console.log(`expected 0, got ${renderer.getContext().getError()}`); // 1281 is INVALID_VALUE
