// playcanvas 2.24.3, WebGL: an integer texture loses its filter between mip levels, so only level 0 is sampled.
import * as pc from "playcanvas";

const device = await pc.createGraphicsDevice(document.createElement("canvas"));
new pc.Texture(device, {
  width: 2,
  height: 1,
  format: pc.PIXELFORMAT_R8U,
  levels: [new Uint8Array([1, 1]), new Uint8Array([2])],
  minFilter: pc.FILTER_NEAREST_MIPMAP_NEAREST,
  magFilter: pc.FILTER_NEAREST,
});

const { gl } = device;
const minFilter = gl.getTexParameter(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER);
console.log(`expected ${gl.NEAREST_MIPMAP_NEAREST}, got ${minFilter}`); // 9728 is NEAREST
