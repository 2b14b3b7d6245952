// three 0.188.0, WebGLRenderer: after a context is restored, dispose() deletes a texture of the lost context.
import * as THREE from "three";

const renderer = new THREE.WebGLRenderer();
const texture = new THREE.DataTexture(new Uint8Array(4), 1, 1);
texture.needsUpdate = true;
renderer.initTexture(texture);

const next = (type) =>
  new Promise((resolve) => renderer.domElement.addEventListener(type, () => setTimeout(resolve)));
renderer.forceContextLoss();
await next("webglcontextlost");
renderer.forceContextRestore();
await next("webglcontextrestored");

const gl = renderer.getContext();
while (gl.getError());
texture.dispose();
console.log(`expected 0, got ${gl.getError()}`); // 1282 is INVALID_OPERATION
