// Frames of stock materials and sprites. The scene draws their layers as its custom render targets.

import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { SpriteManager } from "@babylonjs/core/Sprites/spriteManager.js";

import { Reusable } from "../reusable.js";
import { Materials } from "./materials.js";
import { Sheet } from "./sheet.js";

/** @import { RenderTargetTexture } from "@babylonjs/core" */
/** @import { Frame } from "gpuconform" */
/** @import { Stage } from "./stage.js" */

/** An older manager cannot be asked whether it is ready, and silently draws nothing until it is. */
export const STYLES = ["unlit", "lit", ...("isReady" in SpriteManager.prototype ? ["sprite"] : [])];

export class Picture {
  #stage;
  #frame;
  #layers;

  /** @param {Stage} stage */
  constructor(stage) {
    const { scene } = (this.#stage = stage);
    const materials = new Materials(scene);
    // A render target has no list of sprite managers, so each camera's mask picks its own.
    let count = 0;
    const createSheet = () => new Sheet(scene, materials, 1 << count++);
    this.#frame = createSheet();
    this.#layers = new Reusable(createSheet);
    scene.activeCamera = this.#frame.camera;
    scene.autoClear = scene.autoClearDepthAndStencil = true;
    scene.clearColor = new Color4(0, 0, 0, 1);
    new HemisphericLight("ambient", Vector3.Up(), scene).groundColor = Color3.White();
  }

  /** @param {Frame} frame */
  async show(frame) {
    const { engine, scene } = this.#stage;
    engine.setSize(frame.width, frame.height);
    try {
      const sheets = frame.layers.map((layer) => this.#arrangeLayer(layer));
      scene.customRenderTargets = frame.layers.map(({ target }) => target);
      this.#frame.arrange(frame);
      await this.#stage.waitUntil(() => this.#isReady());
      for (const { managers } of [...sheets, this.#frame]) managers.forEach(useOneCell);
      this.#stage.render();
    } finally {
      scene.customRenderTargets = [];
      for (const sheet of [...this.#layers.takeBack(), this.#frame]) sheet.clear();
    }
    return engine.getRenderingCanvas();
  }

  /** @param {Frame<unknown, unknown, RenderTargetTexture>["layers"][number]} layer */
  #arrangeLayer(layer) {
    const [sheet, { target }] = [this.#layers.take(), layer];
    sheet.arrange(layer);
    target.activeCamera = sheet.camera;
    target.renderList = [...sheet.meshes];
    target.renderSprites = true;
    return sheet;
  }

  /** Everything is asked, so that all of the shaders compile at once. */
  #isReady() {
    const { meshes, managers } = this.#frame;
    return [
      ...this.#stage.scene.customRenderTargets.map((target) => target.isReadyForRendering()),
      ...meshes.map((mesh) => mesh.isReady(true)),
      ...managers.map((manager) => manager.isReady()),
    ].every(Boolean);
  }
}

/** An image has its size only once it has loaded. @param {SpriteManager} manager */
function useOneCell(manager) {
  const { width, height } = manager.texture.getBaseSize();
  [manager.cellWidth, manager.cellHeight] = [width, height];
}
