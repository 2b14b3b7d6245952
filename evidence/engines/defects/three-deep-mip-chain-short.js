// three 0.188.0, WebGLRenderer: the mip chain of a Data3DTexture is as long as its width and height ask for,
// whatever its depth.
import * as THREE from "three";

const renderer = new THREE.WebGLRenderer();
const target = new THREE.WebGLRenderTarget(1, 1);
function redOf(texture) {
  const material = new THREE.ShaderMaterial({
    uniforms: { map: { value: texture } },
    fragmentShader: "uniform sampler3D map; void main() { gl_FragColor = textureLod(map, vec3(0.25), 1.0); }",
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

// Two slices, of 0 and 200. Level 1 is their mean.
const texture = new THREE.Data3DTexture(new Uint8Array([0, 0, 0, 255, 200, 0, 0, 255]), 1, 1, 2);
texture.minFilter = THREE.NearestMipmapNearestFilter;
texture.generateMipmaps = texture.needsUpdate = true;
console.log(`expected 100, got ${redOf(texture)}`);
