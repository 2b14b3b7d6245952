// playcanvas 2.24.3, WebGL: a draw with an isamplerCube throws.
import * as pc from "playcanvas";

const device = await pc.createGraphicsDevice(document.createElement("canvas"));
new pc.Application(device.canvas, { graphicsDevice: device });
const shader = pc.ShaderUtils.createShader(device, {
  uniqueName: "integer cube",
  attributes: { position: pc.SEMANTIC_POSITION },
  vertexGLSL: "attribute vec4 position; void main() { gl_Position = position; }",
  fragmentGLSL: "uniform highp isamplerCube map; void main() { gl_FragColor = vec4(texture(map, vec3(1))); }",
});
const texture = new pc.Texture(device, { cubemap: true, format: pc.PIXELFORMAT_RGBA8I, mipmaps: false });
device.scope.resolve("map").setValue(texture);

let outcome = "no error";
try {
  pc.drawQuadWithShader(device, null, shader);
} catch (error) {
  outcome = error.name;
}
console.log(`expected no error, got ${outcome}`);
