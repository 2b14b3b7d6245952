// three 0.185.1, WebGPURenderer: a change to over 1,024 instance matrices is uploaded one frame late.
import * as THREE from "three/webgpu";

const renderer = await new THREE.WebGPURenderer().init();
const material = new THREE.MeshBasicNodeMaterial({ colorNode: THREE.TSL.color("red") });
const mesh = new THREE.InstancedMesh(new THREE.PlaneGeometry(), material, 2000);
const camera = new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1);
renderer.setRenderTarget(new THREE.RenderTarget(1, 1));
renderer.render(mesh, camera);
for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);

let bytes = 0;
const { writeBuffer } = GPUQueue.prototype;
GPUQueue.prototype.writeBuffer = function (buffer, offset, data, ...rest) {
  if (data.buffer === mesh.instanceMatrix.array.buffer) bytes += data.byteLength;
  writeBuffer.call(this, buffer, offset, data, ...rest);
};
mesh.setMatrixAt(0, new THREE.Matrix4().makeTranslation(1, 0, 0));
mesh.instanceMatrix.needsUpdate = true;
renderer.render(mesh, camera);
console.log(`expected 128000, got ${bytes}`);
