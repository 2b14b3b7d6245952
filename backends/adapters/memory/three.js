// The `three-memory` target: `info.memory` of three's WebGPURenderer. WebGLRenderer's has no bytes.

import * as THREE from "three";

import { meteredTexture } from "./metered.js";

export { lacks } from "./metered.js";

const renderer = await new THREE.WebGPURenderer().init();

export const textureMemoryBytes = () => renderer.info.memory.texturesSize;
export const liveTextureCount = () => renderer.info.memory.textures;

export const Texture = meteredTexture({
  bytes: textureMemoryBytes,
  allocate({ width, height, mipmaps }) {
    const texture = new THREE.DataTexture(new Uint8Array(4 * width * height), width, height);
    renderer.initTexture(Object.assign(texture, { generateMipmaps: mipmaps, needsUpdate: true }));
    return () => texture.dispose();
  },
});
