// three 0.185.1, WebGPURenderer: instance matrices that did not change are uploaded at every render.
import * as THREE from "three/webgpu";

const renderer = await new THREE.WebGPURenderer().init();
const material = new THREE.MeshBasicNodeMaterial({ colorNode: THREE.TSL.color("red") });
const mesh = new THREE.InstancedMesh(new THREE.PlaneGeometry(), material, 1000);
const camera = new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1);
renderer.setRenderTarget(new THREE.RenderTarget(1, 1));
renderer.render(mesh, camera);

let bytes = 0;
const { writeBuffer } = GPUQueue.prototype;
GPUQueue.prototype.writeBuffer = function (buffer, offset, data, ...rest) {
  if (data.buffer === mesh.instanceMatrix.array.buffer) bytes += data.byteLength;
  writeBuffer.call(this, buffer, offset, data, ...rest);
};
renderer.render(mesh, camera);
console.log(`expected 0, got ${bytes}`);
