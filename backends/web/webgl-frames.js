// The frame cache's work on WebGL2.

import { COLOR_STRIDE, MATRIX_STRIDE } from "./scene.js";
import { createStorage, linkProgram, perContext, resetDrawState, withUnpackState } from "./webgl-context.js";

/** @import { Draw, FrameDriver, Pass } from "./frame-cache.js" */

const COLOR_LOCATION = 0;
const MATRIX_LOCATIONS = [1, 2, 3, 4];
const SHARED_BINDING = 0;
const MATERIAL_BINDING = 1;

const vertexShader = /* glsl */ `#version 300 es
layout(location = ${COLOR_LOCATION}) in vec4 color;
layout(location = ${MATRIX_LOCATIONS[0]}) in mat4 matrix;
uniform float width;
flat out vec4 instanceColor;
out float column;

void main() {
  vec2 corner = vec2((gl_VertexID & 1) * 4, (gl_VertexID & 2) - 1);
  vec4 position = matrix * vec4(corner, 0, 1);
  gl_Position = vec4(2.0 * position.x / width - 1.0, position.y, 0, 1);
  instanceColor = color;
  column = corner.x;
}`;

const fragmentShader = /* glsl */ `#version 300 es
precision highp float;
layout(std140) uniform Shared { vec4 sharedColor; };
layout(std140) uniform Material { vec4 materialColor; };
uniform highp sampler2D map;
flat in vec4 instanceColor;
in float column;
out vec4 pixel;

void main() {
  if (column < 1.0) pixel = instanceColor;
  else if (column < 2.0) pixel = sharedColor;
  else if (column < 3.0) pixel = materialColor;
  else pixel = texelFetch(map, ivec2(0), 0);
}`;

const drawingKit = perContext((gl) => {
  const program = linkProgram(gl, vertexShader, fragmentShader);
  gl.uniformBlockBinding(program, gl.getUniformBlockIndex(program, "Shared"), SHARED_BINDING);
  gl.uniformBlockBinding(program, gl.getUniformBlockIndex(program, "Material"), MATERIAL_BINDING);
  const vertexArray = gl.createVertexArray();
  gl.bindVertexArray(vertexArray);
  for (const location of [COLOR_LOCATION, ...MATRIX_LOCATIONS]) {
    gl.enableVertexAttribArray(location);
    gl.vertexAttribDivisor(location, 1);
  }
  const widthLocation = gl.getUniformLocation(program, "width");
  return { program, vertexArray, framebuffer: gl.createFramebuffer(), widthLocation, width: 0 };
});

/**
 * @param {WebGL2RenderingContext} gl
 * @returns {FrameDriver<WebGLBuffer, WebGLTexture>}
 */
export function webglFrameDriver(gl) {
  return {
    createVertexBuffer(data, usage) {
      return createBuffer(gl, gl.ARRAY_BUFFER, data, usage === "dynamic" ? gl.DYNAMIC_DRAW : gl.STATIC_DRAW);
    },
    writeVertexBuffer(buffer, data, { offset, length }) {
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.bufferSubData(gl.ARRAY_BUFFER, offset, data, offset, length);
    },
    createUniformBuffer: (color) => createBuffer(gl, gl.UNIFORM_BUFFER, color, gl.DYNAMIC_DRAW),
    writeUniformBuffer(buffer, color) {
      gl.bindBuffer(gl.UNIFORM_BUFFER, buffer);
      gl.bufferSubData(gl.UNIFORM_BUFFER, 0, color);
    },
    createImage: (width, height) => createStorage(gl, 1, gl.RGBA8, width, height),
    copyCanvas(image, canvas) {
      gl.bindTexture(gl.TEXTURE_2D, image);
      withUnpackState(gl, 0, () =>
        gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, canvas),
      );
    },
    createAtlas({ width, height, data }) {
      const format = bc1Format(gl);
      const image = createStorage(gl, 1, format, width, height);
      withUnpackState(gl, 0, () =>
        gl.compressedTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, height, format, data),
      );
      return image;
    },
    submit(passes) {
      beginFrame(gl);
      for (const pass of passes) drawPass(gl, pass);
      endFrame(gl);
    },
    freeBuffer: (buffer) => gl.deleteBuffer(buffer),
    freeImage: (image) => gl.deleteTexture(image),
  };
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {number} target
 * @param {Uint8Array | Float32Array} data
 * @param {number} usage
 */
function createBuffer(gl, target, data, usage) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, data, usage);
  return buffer;
}

/** @param {WebGL2RenderingContext} gl */
function bc1Format(gl) {
  const extension = gl.getExtension("WEBGL_compressed_texture_s3tc");
  if (!extension && !gl.isContextLost()) throw new Error("an atlas needs WEBGL_compressed_texture_s3tc");
  return extension?.COMPRESSED_RGBA_S3TC_DXT1_EXT ?? gl.NONE;
}

/** @param {WebGL2RenderingContext} gl */
function beginFrame(gl) {
  const { program, vertexArray, framebuffer } = drawingKit(gl);
  resetDrawState(gl);
  gl.useProgram(program);
  gl.bindVertexArray(vertexArray);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer);
}

/**
 * Lets go of the last picture and buffers, since an attachment keeps a deleted object's memory alive.
 * @param {WebGL2RenderingContext} gl
 */
function endFrame(gl) {
  gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, null, 0);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
  gl.bindBuffer(gl.ARRAY_BUFFER, null);
  for (const location of [COLOR_LOCATION, ...MATRIX_LOCATIONS]) {
    gl.vertexAttribPointer(location, 4, gl.FLOAT, false, 0, 0);
  }
  gl.bindVertexArray(null);
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Pass<WebGLBuffer, WebGLTexture>} pass
 */
function drawPass(gl, { image, width, height, draws }) {
  const kit = drawingKit(gl);
  // A uniform is an upload too, and a still frame makes none (FRAME-7).
  if (kit.width !== width) gl.uniform1f(kit.widthLocation, width);
  kit.width = width;
  gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, image, 0);
  gl.viewport(0, 0, width, height);
  gl.clearBufferfv(gl.COLOR, 0, [0, 0, 0, 0]);
  for (const draw of draws) drawMesh(gl, draw);
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Draw<WebGLBuffer, WebGLTexture>} draw
 */
function drawMesh(gl, { count, colors, matrices, shared, material, map }) {
  gl.bindBuffer(gl.ARRAY_BUFFER, colors);
  gl.vertexAttribPointer(COLOR_LOCATION, 4, gl.UNSIGNED_BYTE, true, COLOR_STRIDE, 0);
  gl.bindBuffer(gl.ARRAY_BUFFER, matrices);
  MATRIX_LOCATIONS.forEach((location, column) => {
    gl.vertexAttribPointer(location, 4, gl.FLOAT, false, MATRIX_STRIDE, (column * MATRIX_STRIDE) / 4);
  });
  gl.bindBufferBase(gl.UNIFORM_BUFFER, SHARED_BINDING, shared);
  gl.bindBufferBase(gl.UNIFORM_BUFFER, MATERIAL_BINDING, material);
  gl.bindTexture(gl.TEXTURE_2D, map);
  gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count);
}
