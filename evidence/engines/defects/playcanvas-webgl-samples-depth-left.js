// playcanvas 2.24.3, WebGL: destroying or resizing a multisampled target leaves its depth renderbuffer.
import * as pc from "playcanvas";

const device = await pc.createGraphicsDevice(document.createElement("canvas"));
const { gl } = device;
const made = [];
const createRenderbuffer = gl.createRenderbuffer.bind(gl);
gl.createRenderbuffer = () => made[made.push(createRenderbuffer()) - 1];

const colorBuffer = new pc.Texture(device, { width: 4, height: 4, mipmaps: false });
const target = new pc.RenderTarget({ colorBuffer, depth: true, samples: 4 });
device.initRenderTarget(target);
target.destroy();
console.log(`expected 0, got ${made.filter((each) => gl.isRenderbuffer(each)).length}`);
