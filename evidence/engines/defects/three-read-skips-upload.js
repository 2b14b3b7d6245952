// three 0.188.0, WebGPURenderer: getArrayBufferAsync() ignores needsUpdate.
import * as THREE from "three/webgpu";

const renderer = await new THREE.WebGPURenderer().init();
const attribute = new THREE.StorageBufferAttribute(new Float32Array([1]), 1);
const value = THREE.TSL.storage(attribute, "float", 1).element(0);
renderer.compute(THREE.TSL.Fn(() => void value.addAssign(0))().compute(1));
attribute.array[0] = 2;
attribute.needsUpdate = true;

console.log(`expected 2, got ${new Float32Array(await renderer.getArrayBufferAsync(attribute))}`);
