// three 0.188.0, WebGLRenderer: new storage gets only the layers that were marked, and the others stay blank.
// WebGPURenderer does the same.
import * as THREE from "three";

const renderer = new THREE.WebGLRenderer();
const target = new THREE.WebGLRenderTarget(1, 1);
function redOf(texture) {
  const material = new THREE.ShaderMaterial({
    uniforms: { map: { value: texture } },
    fragmentShader:
      "uniform sampler2DArray map; void main() { gl_FragColor = texelFetch(map, ivec3(0, 0, 1), 0); }",
  });
  renderer.setRenderTarget(target);
  renderer.render(
    new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material),
    new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1),
  );
  const pixel = new Uint8Array(4);
  renderer.readRenderTargetPixels(target, 0, 0, 1, 1, pixel);
  return pixel[0];
}

const texture = new THREE.DataArrayTexture(new Uint8Array(8).fill(255), 1, 1, 2);
texture.needsUpdate = true;
redOf(texture);

texture.image.data[0] = 0;
texture.addLayerUpdate(0);
texture.wrapS = THREE.RepeatWrapping; // This gets new storage, as do the first use and a restored context.
texture.needsUpdate = true;
console.log(`expected 255, got ${redOf(texture)}`);
