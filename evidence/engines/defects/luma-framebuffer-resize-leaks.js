// luma.gl 9.4.2, both APIs: Framebuffer.resize() never destroys the colour textures that it makes.
import { luma } from "@luma.gl/core";
import { webgl2Adapter } from "@luma.gl/webgl";

const device = await luma.createDevice({ adapters: [webgl2Adapter], createCanvasContext: true });
const framebuffer = device.createFramebuffer({ width: 1, height: 1, colorAttachments: ["rgba8unorm"] });
framebuffer.resize({ width: 2, height: 2 });
const { handle } = framebuffer.colorAttachments[0].texture;
framebuffer.resize({ width: 3, height: 3 });
framebuffer.destroy();
console.log(`expected deleted, got ${device.gl.isTexture(handle) ? "alive" : "deleted"}`);
