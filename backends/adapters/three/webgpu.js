// The `three-webgpu` target: three's WebGPURenderer.

import * as THREE from "three";
import {
  attribute,
  ivec2,
  positionGeometry,
  renderGroup,
  select,
  textureLoad,
  uniform,
  vec4,
} from "three/tsl";

import { Renderer } from "./renderer.js";
import { InstancedScene } from "./scene.js";

export { Texture } from "./texture.js";
export { createWebGPUEngine, kinds, lacks } from "./webgpu-engine.js";

/** @type {import("./scene.js").Materials} */
function materials(shared) {
  const commonColor = uniform(shared).setGroup(renderGroup);
  return (color, map, joinsSharedGroup) => {
    const ownColor = joinsSharedGroup ? uniform(color).setGroup(renderGroup) : uniform(color);
    const columns = [
      attribute("tint", "vec4"),
      commonColor,
      ownColor,
      map ? textureLoad(map, ivec2(0)) : vec4(0),
    ];
    const fragmentNode = columns.reduceRight((rest, shown, column) =>
      select(positionGeometry.x.lessThan(column + 1), shown, rest),
    );
    return Object.assign(new THREE.NodeMaterial(), { fragmentNode });
  };
}

export class Scene extends InstancedScene {
  /** @param {import("../../web/scene.js").SceneDescription} description */
  constructor(description) {
    super(description, materials);
  }
}

class WebGPURenderer extends Renderer {
  /**
   * three does not outlive its device: an application makes a new renderer, and keeps its textures.
   * @param {GPUDevice} device
   */
  async restore(device) {
    await this.native.dispose();
    this.native = await start(device);
  }
}

/** @param {GPUDevice} device */
async function start(device) {
  const renderer = new THREE.WebGPURenderer({ device });
  await renderer.init();
  return renderer;
}

/** @param {GPUDevice} device */
export async function createWebGPURenderer(device) {
  return new WebGPURenderer(await start(device), ({ backend }, texture) => backend.get(texture).texture);
}
