// playcanvas 2.24.3, WebGPU: a change to a texture's sampling is lost if it follows the frame that first bound it.
import * as pc from "playcanvas";

const device = await pc.createGraphicsDevice(document.createElement("canvas"), { deviceTypes: ["webgpu"] });
const app = new pc.Application(device.canvas, { graphicsDevice: device });
const texture = new pc.Texture(device, { width: 2, height: 1, format: pc.PIXELFORMAT_R8, mipmaps: false });
texture.lock().set([0, 255]);
texture.unlock();
device.scope.resolve("map").setValue(texture);

const colorBuffer = new pc.Texture(device, { width: 1, height: 1 });
const pass = new pc.RenderPassShaderQuad(device);
pass.shader = pc.ShaderUtils.createShader(device, {
  uniqueName: "beyond the right edge",
  attributes: { aPosition: pc.SEMANTIC_POSITION },
  vertexChunk: "quadVS",
  fragmentWGSL: `
    var map: texture_2d<f32>;
    var mapSampler: sampler;
    @fragment fn fragmentMain(input: FragmentInput) -> FragmentOutput {
      var output: FragmentOutput;
      output.color = textureSample(map, mapSampler, vec2f(1.25, 0.5));
      return output;
    }`,
});
pass.init(new pc.RenderTarget({ colorBuffer }));
app.on("postrender", () => pass.render());
const frame = () => new Promise((resolve) => app.once("frameend", resolve));

app.start();
await frame();
texture.addressU = pc.ADDRESS_CLAMP_TO_EDGE;
await frame();
await frame();

const [red] = await colorBuffer.read(0, 0, 1, 1, { immediate: true });
app.destroy();
console.log(`expected 255, got ${red}`);
