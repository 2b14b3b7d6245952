// three 0.188.0, WebGLRenderer: the `mipmaps` of a DataArrayTexture or Data3DTexture are allocated but never
// uploaded. WebGPURenderer does the same.
import * as THREE from "three";

const renderer = new THREE.WebGLRenderer();
const target = new THREE.WebGLRenderTarget(1, 1);
function redOf(texture) {
  const material = new THREE.ShaderMaterial({
    uniforms: { map: { value: texture } },
    fragmentShader:
      "uniform sampler2DArray map; void main() { gl_FragColor = texelFetch(map, ivec3(0), 1); }",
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

const texture = new THREE.DataArrayTexture(new Uint8Array(16).fill(255), 2, 2, 1);
texture.mipmaps = [texture.image, { data: new Uint8Array(4).fill(255), width: 1, height: 1, depth: 1 }];
texture.minFilter = THREE.NearestMipmapNearestFilter;
texture.needsUpdate = true;
console.log(`expected 255, got ${redOf(texture)}`);
