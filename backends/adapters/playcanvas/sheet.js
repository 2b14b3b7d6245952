/** What one camera sees, in a layer of its own: a frame, or one of its render targets. */

import * as pc from "playcanvas";
import { Reusable } from "../reusable.js";
import { materialOf, spriteOf } from "./looks.js";
import { instanceInPixels } from "./meshes.js";

/** @import { Frame, Sprite } from "gpuconform" */
/** @import { Textured } from "./textures.js" */

/** @param {Sprite} sprite @returns {Textured} */
const texturedOf = (sprite) => sprite.texture ?? sprite.layer;

/** The component shows its texture once, and takes its alpha to be straight. @param {Sprite} sprite */
function isComponent(sprite) {
  if (sprite.style !== "sprite" || sprite.mesh) return false;
  return sprite.tiles === 1 && !texturedOf(sprite).texture.premultiplyAlpha;
}

export class Sheet {
  #layer = new pc.Layer({ name: "sheet", transparentSortMode: pc.SORTMODE_MANUAL });
  #eye = new pc.Entity();
  #camera;
  #components;
  /** @type {pc.MeshInstance[]} */
  #quads = [];
  /** @type {pc.MeshInstance[]} */
  #shown = [];
  #quadMesh;

  /** @param {pc.AppBase} app @param {(tiles: number) => pc.Mesh} quadMesh */
  constructor(app, quadMesh) {
    this.#quadMesh = quadMesh;
    app.scene.layers.pushTransparent(this.#layer);
    const layers = [this.#layer.id];
    const options = {
      layers,
      projection: pc.PROJECTION_ORTHOGRAPHIC,
      clearColor: pc.Color.BLACK,
      enabled: false,
    };
    this.#camera = /** @type {pc.CameraComponent} */ (this.#eye.addComponent("camera", options));
    this.#camera.gammaCorrection = pc.GAMMA_NONE;
    app.root.addChild(this.#eye);
    this.#components = new Reusable(() => {
      const entity = new pc.Entity();
      app.root.addChild(entity);
      return /** @type {pc.SpriteComponent} */ (entity.addComponent("sprite", { layers }));
    });
  }

  /** @param {Omit<Frame, "layers">} frame @param {pc.RenderTarget | null} renderTarget @param {number} priority */
  arrange({ width, height, sprites }, renderTarget, priority) {
    this.#eye.setLocalPosition(width / 2, -height / 2, 1);
    Object.assign(this.#camera, { orthoHeight: height / 2, renderTarget, priority, enabled: true });
    for (const [order, sprite] of sprites.entries()) {
      if (isComponent(sprite)) this.#placeComponent(sprite, order);
      else this.#placeInstance(sprite, order);
    }
    this.#layer.addMeshInstances(this.#shown);
  }

  clear() {
    this.#layer.removeMeshInstances(this.#shown.splice(0));
    for (const component of this.#components.takeBack()) component.enabled = false;
    this.#camera.enabled = false;
  }

  /** @param {Sprite} sprite @param {number} drawOrder */
  #placeComponent(sprite, drawOrder) {
    const [component, textured] = [this.#components.take(), texturedOf(sprite)];
    Object.assign(component, { sprite: spriteOf(textured), drawOrder, enabled: true });
    const { width, height } = textured.texture;
    component.entity.setLocalPosition(sprite.x, -sprite.y, 0);
    component.entity.setLocalScale(sprite.width / width, sprite.height / height, 1);
  }

  /** @param {Sprite} sprite @param {number} drawOrder */
  #placeInstance(sprite, drawOrder) {
    const instance = sprite.mesh ? sprite.mesh.instance : this.#quadFor(sprite);
    instance.node.setLocalPosition(sprite.x, -sprite.y, 0);
    instance.drawOrder = drawOrder;
    this.#shown.push(instance);
  }

  /** Each place in the order keeps its mesh instance. @param {Sprite} sprite */
  #quadFor(sprite) {
    const mesh = this.#quadMesh(sprite.tiles);
    const material = materialOf(texturedOf(sprite), sprite.style === "lit", sprite.translucent);
    const quad = (this.#quads[this.#shown.length] ??= instanceInPixels(mesh, material));
    if (quad.mesh !== mesh) quad.mesh = mesh;
    if (quad.material !== material) quad.material = material;
    quad.node.setLocalScale(sprite.width, sprite.height, 1);
    return quad;
  }
}
