// Render targets. Each has Babylon's default depth buffer, which keeps the sprites of a layer in order.

import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { CopyTextureToTexture } from "@babylonjs/core/Misc/copyTextureToTexture.js";

import { FORMATS } from "./formats.js";

/** @import { TargetPart } from "gpuconform" */
/** @import { Stage } from "./stage.js" */

/** @param {Stage} stage @returns {TargetPart<RenderTargetTexture>} */
export function targets(stage) {
  /** @type {CopyTextureToTexture | undefined} */
  let copier;
  stage.scene.onDisposeObservable.addOnce(() => copier?.dispose());
  return {
    create({ width, height, format, samples }) {
      const [, type] = FORMATS[format];
      return new RenderTargetTexture("target", { width, height }, stage.scene, { type, samples });
    },
    redefine: (target, { width, height }) => target.resize({ width, height }),
    fill(target, texture) {
      target.renderList = [stage.triangleWith(texture, stage.shaders.copy)];
      return stage.draw(target.renderList[0], target);
    },
    async copy(target, source) {
      const [isDepthTexture, isSameSize] = [false, true];
      const pass = (copier ??= new CopyTextureToTexture(stage.engine, isDepthTexture, isSameSize));
      await stage.waitUntil(() => pass.isReady());
      stage.render({ render: () => pass.copy(source, target) });
    },
    read: (target) => target.readPixels(),
    draw: (target) => stage.draw(stage.triangleWith(target, stage.shaders.texture("2d", "f32"))),
    dispose: (target) => target.dispose(),
  };
}
