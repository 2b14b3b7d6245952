// three 0.188.0, WebGPURenderer: dispose() leaves the placeholders that stood in for textures with no data.
import * as THREE from "three/webgpu";

const adapter = await navigator.gpu.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] });
const live = new Set();
for (const name of ["createBuffer", "createTexture"]) {
  const create = device[name].bind(device);
  device[name] = (descriptor) => {
    const object = create(descriptor);
    const destroy = object.destroy.bind(object);
    object.destroy = () => live.delete(object) && destroy();
    live.add(object);
    return object;
  };
}

const renderer = await new THREE.WebGPURenderer({ device }).init();
const texture = new THREE.Texture();
renderer.initTexture(texture);
texture.dispose();
await renderer.dispose();
console.log(`expected 0, got ${live.size}`);
