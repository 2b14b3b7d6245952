// The `three-webgl` target: three's WebGLRenderer.

import * as THREE from "three";

import { Renderer } from "./renderer.js";
import { InstancedScene } from "./scene.js";

export { Texture } from "./texture.js";
export { createWebGLEngine, kinds, lacks } from "./webgl-engine.js";

const vertexShader = `
attribute vec4 tint;
varying vec4 color;
varying float column;
void main() {
  color = tint;
  column = position.x;
  gl_Position = projectionMatrix * modelViewMatrix * instanceMatrix * vec4(position, 1);
}`;
const fragmentShader = `
uniform Common { vec4 commonColor; };
uniform vec4 ownColor;
uniform sampler2D map;
varying vec4 color;
varying float column;
void main() {
  vec4 texel = HAS_MAP ? texelFetch(map, ivec2(0), 0) : vec4(0);
  gl_FragColor = column < 1. ? color : column < 2. ? commonColor : column < 3. ? ownColor : texel;
}`;

/**
 * A UniformsGroup is the application's own, so no material joins it.
 * @type {import("./scene.js").Materials}
 */
function materials(shared) {
  const uniformsGroups = [new THREE.UniformsGroup().setName("Common").add(new THREE.Uniform(shared))];
  return (color, map) => {
    const [uniforms, defines] = [
      { ownColor: { value: color }, map: { value: map } },
      { HAS_MAP: `${!!map}` },
    ];
    return new THREE.ShaderMaterial({ vertexShader, fragmentShader, defines, uniforms, uniformsGroups });
  };
}

export class Scene extends InstancedScene {
  /** @param {import("../../web/scene.js").SceneDescription} description */
  constructor(description) {
    super(description, materials);
  }
}

class WebGLRenderer extends Renderer {
  /** three hears of the restored context by itself. */
  restore() {}
}

/** @param {WebGL2RenderingContext} context */
export function createWebGLRenderer(context) {
  const native = new THREE.WebGLRenderer({ canvas: context.canvas, context });
  native.resetState();
  return new WebGLRenderer(native, ({ properties }, texture) => properties.get(texture).__webglTexture);
}
