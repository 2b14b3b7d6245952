// OGL cannot delete a texture or dispose of a renderer, so those are left as they are.
import { Geometry, Mesh, Program, Renderer, Texture, Triangle } from "ogl";

/** @type {import("gpuconform").Kinds} */
export const kinds = ["canvas", "flip-images", "generated-mips", "sampling-changes", "index-buffers"];
const vertex = "attribute vec4 position; void main() { gl_Position = position * 0.; }";
const fragment = "uniform sampler2D map; void main() { gl_FragColor = texture2D(map, vec2(0)); }";

/** @type {(context: WebGL2RenderingContext) => import("gpuconform").Adapter<Texture, Geometry>} */
export const createWebGLEngine = ({ canvas }) => {
  const { gl } = new Renderer({ canvas: /** @type {HTMLCanvasElement} */ (canvas) });
  const [triangle, program] = [new Triangle(gl), new Program(gl, { vertex, fragment })];
  const draw = (/** @type {Geometry} */ geometry, /** @type {Texture | 0} */ value) => {
    program.uniforms.map = { value };
    gl.renderer.render({ scene: new Mesh(gl, { geometry, program }) });
  };
  return {
    texture: {
      create({ width, height, data, image, flipY, mipmaps, sampling }) {
        const source = { image: /** @type {HTMLCanvasElement} */ (image) ?? data[0], width, height, flipY };
        return new Texture(gl, { ...source, ...sampling.gl, generateMipmaps: mipmaps === "generated" });
      },
      announce: (texture) => (texture.needsUpdate = true),
      setSampling: (texture, sampling) => Object.assign(texture, sampling.gl, { needsUpdate: true }),
      draw: (texture) => draw(triangle, texture),
      dispose() {},
    },
    buffer: {
      create({ data }) {
        const index = { data: /** @type {Uint16Array | Uint32Array} */ (data) };
        return new Geometry(gl, { position: { data: new Float32Array(64) }, index });
      },
      announce: (geometry) => (geometry.attributes.index.needsUpdate = true),
      draw: (geometry) => draw(geometry, 0),
      dispose: (geometry) => geometry.remove(),
    },
    close: () => [triangle, program].forEach((owned) => owned.remove()),
  };
};
