// Babylon.js 9.37.1, WebGPU: a minified texture with no mip levels is sampled with its mag filter. It works on WebGL.
import "@babylonjs/core/Engines/AbstractEngine/abstractEngine.dom.js";
import { Camera } from "@babylonjs/core/Cameras/camera.js";
import { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import { Layer } from "@babylonjs/core/Layers/layer.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";

const canvas = Object.assign(document.createElement("canvas"), { width: 1, height: 1 });
const engine = new WebGPUEngine(canvas, { antialias: false });
await engine.initAsync();
const scene = new Scene(engine);
new Camera("camera", Vector3.Zero(), scene);

// Two texels of 200 and 0 fill one pixel, so a linear filter gives their mean.
const texels = new Uint8Array([200, 0, 0, 255, 0, 0, 0, 255]);
const layer = new Layer("background", null, scene);
layer.texture = RawTexture.CreateRGBATexture(texels, 2, 1, scene, false, false, Texture.NEAREST_LINEAR);
layer.texture.anisotropicFilteringLevel = 1;
while (!layer.isReady()) await new Promise((resolve) => setTimeout(resolve));
engine.beginFrame();
scene.render();
engine.endFrame();

const reader = new OffscreenCanvas(1, 1).getContext("2d");
reader.drawImage(canvas, 0, 0);
console.log(`expected 100, got ${reader.getImageData(0, 0, 1, 1).data[0]}`);
