// playcanvas 2.24.3, WebGL: a draw with a compressed texture that has no data yet throws.
import * as pc from "playcanvas";

const device = await pc.createGraphicsDevice(document.createElement("canvas"));
new pc.Application(device.canvas, { graphicsDevice: device });
const shader = pc.ShaderUtils.createShader(device, {
  uniqueName: "sample",
  attributes: { aPosition: pc.SEMANTIC_POSITION },
  vertexChunk: "quadVS",
  fragmentGLSL: "uniform sampler2D map; void main() { gl_FragColor = texture(map, vec2(0)); }",
});
device.scope.resolve("map").setValue(new pc.Texture(device, { format: pc.PIXELFORMAT_DXT5, mipmaps: false }));

let outcome = "no error";
try {
  pc.drawQuadWithShader(device, null, shader);
} catch (error) {
  outcome = error.name;
}
console.log(`expected no error, got ${outcome}`);
