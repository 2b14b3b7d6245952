// luma.gl 9.4.2, WebGL: copyExternalImage() ignores premultipliedAlpha.
import { luma } from "@luma.gl/core";
import { webgl2Adapter } from "@luma.gl/webgl";

const device = await luma.createDevice({ adapters: [webgl2Adapter], createCanvasContext: true });
const image = new ImageData(new Uint8ClampedArray([255, 255, 255, 51]), 1, 1);
const texture = device.createTexture({ width: 1, height: 1 });
texture.copyExternalImage({ image, premultipliedAlpha: true });
const [red] = new Uint8Array(texture.readDataSyncWebGL());
console.log(`expected 51, got ${red}`);
