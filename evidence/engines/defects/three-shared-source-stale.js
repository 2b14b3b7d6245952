// three 0.188.0, WebGLRenderer: if two textures of one source differ in a parameter, only the first to be
// drawn is updated.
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

const first = new THREE.DataTexture(new Uint8Array(4), 1, 1);
first.needsUpdate = true;
const second = first.clone();
second.wrapS = THREE.RepeatWrapping;
redOf(first);
redOf(second);

first.image.data.fill(255);
first.needsUpdate = second.needsUpdate = true;
redOf(first);
console.log(`expected 255, got ${redOf(second)}`);
