// webgl-memory 1.1.3: the sides of a mip level are rounded up. OpenGL rounds them down.
import "webgl-memory";

const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
gl.texStorage2D(gl.TEXTURE_2D, 3, gl.RGBA8, 5, 3);
const { memory } = gl.getExtension("GMAN_webgl_memory").getMemoryInfo();
console.log(`expected ${4 * (5 * 3 + 2 * 1 + 1 * 1)}, got ${memory.texture}`);
