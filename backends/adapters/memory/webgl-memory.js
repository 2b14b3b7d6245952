// The `webgl-memory` target.

import "webgl-memory";

import { meteredTexture } from "./metered.js";

export { lacks } from "./metered.js";

const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
if (!gl) throw new Error("this Chromium gives no webgl2 context");
const tracker = gl.getExtension("GMAN_webgl_memory");

export const textureMemoryBytes = () => tracker.getMemoryInfo().memory.texture;
export const liveTextureCount = () => tracker.getMemoryInfo().resources.texture;

export const Texture = meteredTexture({
  bytes: textureMemoryBytes,
  allocate({ width, height, mipmaps }) {
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
    if (mipmaps) gl.generateMipmap(gl.TEXTURE_2D);
    return () => gl.deleteTexture(texture);
  },
});
