// three 0.188.0, WebGLRenderer: a texture that is given another source keeps the storage of the first, and
// allocates it again.
import * as THREE from "three";

const renderer = new THREE.WebGLRenderer();
const target = new THREE.WebGLRenderTarget(1, 1);
function redOf(texture) {
  const material = new THREE.ShaderMaterial({
    uniforms: { map: { value: texture } },
    fragmentShader: "uniform sampler2D map; void main() { gl_FragColor = texelFetch(map, ivec2(0), 0); }",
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

const texture = new THREE.DataTexture(new Uint8Array(4).fill(255), 1, 1);
texture.needsUpdate = true;
const clone = texture.clone();
redOf(texture);
redOf(clone);

texture.source = new THREE.TextureSource({ data: new Uint8Array(4), width: 1, height: 1 });
texture.needsUpdate = true;
redOf(texture); // This raises INVALID_OPERATION, and overwrites the clone.
console.log(`expected 255, got ${redOf(clone)}`);
