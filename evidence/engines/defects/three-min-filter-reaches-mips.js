// three 0.188.0, WebGPURenderer: minFilter = LinearFilter samples the mip levels. WebGLRenderer samples level 0.
import * as THREE from "three/webgpu";

// Level 0 is white in the middle, where the one pixel samples it. Its mean is half as bright.
const row = [0, 255, 255, 0].flatMap((grey) => [grey, grey, grey, 255]);
const texture = new THREE.DataTexture(new Uint8Array(row), 4, 1);
texture.minFilter = texture.magFilter = THREE.LinearFilter;
texture.generateMipmaps = texture.needsUpdate = true;

const renderer = await new THREE.WebGPURenderer().init();
const target = new THREE.RenderTarget(1, 1);
const quad = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.MeshBasicMaterial({ map: texture }));
renderer.setRenderTarget(target);
renderer.render(quad, new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1));
const [red] = await renderer.readRenderTargetPixelsAsync(target, 0, 0, 1, 1);
console.log(`expected white, got ${red === 255 ? "white" : "grey"}`);
