// three 0.185.1, WebGPURenderer: info.memory counts a mip chain as 4/3 of level 0.
import * as THREE from "three/webgpu";

const texture = new THREE.DataTexture(new Uint8Array(60), 5, 3);
texture.generateMipmaps = texture.needsUpdate = true;
const renderer = await new THREE.WebGPURenderer().init();
renderer.initTexture(texture);
console.log(`expected ${4 * (5 * 3 + 2 * 1 + 1 * 1)}, got ${renderer.info.memory.texturesSize}`);
