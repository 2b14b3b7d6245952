// three 0.188.0, WebGLRenderer: drawing an integer texture that has no data yet raises INVALID_OPERATION, and
// the mesh is not drawn.
import * as THREE from "three";

const map = new THREE.DataTexture(null, 1, 1, THREE.RedIntegerFormat, THREE.UnsignedIntType);
const material = new THREE.ShaderMaterial({
  uniforms: { map: { value: map } },
  fragmentShader:
    "uniform usampler2D map; void main() { gl_FragColor = vec4(texelFetch(map, ivec2(0), 0)); }",
});
const renderer = new THREE.WebGLRenderer();
renderer.render(
  new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material),
  new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1),
);
console.log(`expected 0, got ${renderer.getContext().getError()}`); // 1282 is INVALID_OPERATION
