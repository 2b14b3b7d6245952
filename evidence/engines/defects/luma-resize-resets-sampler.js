// luma.gl 9.4.2, both APIs: resize() undoes setSampler().
import { luma } from "@luma.gl/core";
import { DynamicTexture } from "@luma.gl/engine";
import { webgl2Adapter } from "@luma.gl/webgl";

const device = await luma.createDevice({ adapters: [webgl2Adapter], createCanvasContext: true });
const texture = new DynamicTexture(device, { width: 1, height: 1 });
await texture.ready;
texture.setSampler({ magFilter: "linear" });
texture.resize({ width: 2, height: 2 });
console.log(`expected linear, got ${texture.sampler.props.magFilter}`);
