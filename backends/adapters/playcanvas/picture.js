/** Frames of stock materials and sprite components. The cameras' priorities put the render targets first. */

import * as pc from "playcanvas";
import { Reusable } from "../reusable.js";
import { Sheet } from "./sheet.js";

/** @import { Frame } from "gpuconform" */
/** @import { Stage } from "./stage.js" */

export const STYLES = ["unlit", "lit", "sprite"];

export class Picture {
  /** By their number of tiles. @type {Map<number, pc.Mesh>} */
  #quadMeshes = new Map();
  #stage;
  #frame;
  #layers;

  /** @param {Stage} stage */
  constructor(stage) {
    this.#stage = stage;
    stage.camera.enabled = false;
    stage.app.scene.ambientLight = pc.Color.WHITE;
    const createSheet = () => new Sheet(stage.app, (tiles) => this.#quadMesh(tiles));
    this.#frame = createSheet();
    this.#layers = new Reusable(createSheet);
  }

  /** @param {Frame} frame */
  show(frame) {
    const { device } = this.#stage;
    if (device.width !== frame.width || device.height !== frame.height)
      device.setResolution(frame.width, frame.height);
    try {
      for (const [priority, layer] of frame.layers.entries())
        this.#layers.take().arrange(layer, layer.target.target, priority);
      this.#frame.arrange(frame, null, frame.layers.length);
      this.#stage.render();
    } finally {
      for (const sheet of [...this.#layers.takeBack(), this.#frame]) sheet.clear();
    }
    return device.canvas;
  }

  /** @param {number} tiles */
  #quadMesh(tiles) {
    const mesh = this.#quadMeshes.get(tiles) ?? createQuad(this.#stage.device, tiles);
    this.#quadMeshes.set(tiles, mesh);
    return mesh;
  }
}

/** @param {pc.GraphicsDevice} device @param {number} tiles */
function createQuad(device, tiles) {
  const mesh = new pc.Mesh(device);
  mesh.setPositions([0, 0, 0, 0, 1, 0, 1, 1, 0, 1, 0, 0]);
  mesh.setNormals([0, 0, -1, 0, 0, -1, 0, 0, -1, 0, 0, -1]);
  mesh.setUvs(0, [0, 0, 0, tiles, tiles, tiles, tiles, 0]);
  mesh.setIndices([0, 1, 2, 0, 2, 3]);
  mesh.update();
  return mesh;
}
