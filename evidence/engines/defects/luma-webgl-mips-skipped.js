// luma.gl 9.4.2, WebGL: no levels are generated for RGB8, which WebGL can both filter and render to.
import { luma } from "@luma.gl/core";
import { DynamicTexture } from "@luma.gl/engine";
import { webgl2Adapter } from "@luma.gl/webgl";

const device = await luma.createDevice({ adapters: [webgl2Adapter], createCanvasContext: true });
const data = new Uint8Array(2 * 2 * 3).fill(255);
const props = { format: "rgb8unorm-webgl", width: 2, height: 2, data, mipmaps: true, mipLevels: "auto" };
const { handle } = await new DynamicTexture(device, props).ready;

const { gl } = device;
gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, handle, 1);
const texel = new Uint8Array(4);
gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, texel);
console.log(`expected 255,255,255,255, got ${texel}`);
