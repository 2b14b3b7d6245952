// luma.gl 9.4.2, WebGPU: a mipmapFilter of "none" samples the mip levels. WebGL samples level 0.
import { Texture, luma } from "@luma.gl/core";
import { DynamicTexture, Model } from "@luma.gl/engine";
import { webgpuAdapter } from "@luma.gl/webgpu";

const device = await luma.createDevice({ adapters: [webgpuAdapter] });
const level = (side, byte) => ({
  width: side,
  height: side,
  data: new Uint8Array(4 * side * side).fill(byte),
});
const map = new DynamicTexture(device, {
  data: [level(2, 255), level(1, 0)],
  sampler: { mipmapFilter: "none" },
});
const target = new DynamicTexture(device, { width: 1, height: 1, usage: Texture.RENDER | Texture.COPY_SRC });
await Promise.all([map.ready, target.ready]);

// The one pixel spans the whole texture.
const source = `
  @group(0) @binding(0) var map: texture_2d<f32>;
  @group(0) @binding(1) var mapSampler: sampler;
  @vertex fn vertexMain(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index % 2) * 4 - 1, f32(index / 2) * 4 - 1, 0, 1);
  }
  @fragment fn fragmentMain(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return textureSample(map, mapSampler, pixel.xy);
  }`;
const pass = device.beginRenderPass({
  framebuffer: device.createFramebuffer({ colorAttachments: [target.texture] }),
  clearColor: [0.5, 0, 0, 1],
});
new Model(device, { source, vertexCount: 3, bindings: { map } }).draw(pass);
pass.end();
device.submit();

const [red] = new Uint8Array(await target.readAsync());
console.log(`expected 255, got ${red}`);
