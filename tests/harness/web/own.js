// An adapter on the kit, whose engine opens its own context or device and takes only whole textures.

export const kinds = ["loss", "collectable"];

const faultOf = async () =>
  (await fetch(new URL("fault.txt", import.meta.url), { cache: "no-store" })).text();

/** `gpu` has upload, draw, free and, to be called after a loss, start. */
function adapter(gpu, fault) {
  const live = new Set();
  if (fault === "keeps its engine") globalThis.lastEngine = gpu;
  const upload = (texture) => (texture.storage = gpu.upload(texture.description, texture.data));
  return {
    texture: {
      create(description) {
        const texture = { description, data: description.data[0] };
        live.add(texture);
        upload(texture);
        return texture;
      },
      update(texture, { whole }) {
        const first = texture.data;
        if (fault !== "keeps replaced storage") gpu.free(texture.storage);
        upload(Object.assign(texture, { data: whole }));
        if (fault === "forgets the update") texture.data = first;
        if (fault === "raises an error") gpu.misuse();
        return true;
      },
      draw: ({ storage }) => gpu.draw(storage),
      dispose(texture) {
        if (fault !== "keeps the texture") live.delete(texture);
        gpu.free(texture.storage);
      },
    },
    async restore() {
      await gpu.start();
      live.forEach(upload);
    },
    close: () => live.forEach(({ storage }) => gpu.free(storage)),
  };
}

export async function createWebGLEngine() {
  // As engines do to find out what the browser has.
  document.createElement("canvas").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext();
  const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
  const gpu = {
    start() {
      const program = gl.createProgram();
      for (const [type, source] of [
        [gl.VERTEX_SHADER, "void main() { gl_Position = vec4(0); }"],
        [
          gl.FRAGMENT_SHADER,
          "uniform lowp sampler2D map; void main() { gl_FragColor = texture2D(map, vec2(0)); }",
        ],
      ]) {
        const shader = gl.createShader(type);
        gl.shaderSource(shader, source);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
      }
      gl.linkProgram(program);
      gl.useProgram(program);
    },
    upload({ width, height, sampling, gl: { target, internalFormat, format, type } }, data) {
      const texture = gl.createTexture();
      gl.bindTexture(target, texture);
      gl.texImage2D(target, 0, internalFormat, width, height, 0, format, type, data);
      const { minFilter, magFilter, wrapS, wrapT } = sampling.gl;
      for (const [name, value] of Object.entries({
        MIN_FILTER: minFilter,
        MAG_FILTER: magFilter,
        WRAP_S: wrapS,
        WRAP_T: wrapT,
      }))
        gl.texParameteri(target, gl[`TEXTURE_${name}`], value);
      return texture;
    },
    draw: (texture) => (gl.bindTexture(gl.TEXTURE_2D, texture), gl.drawArrays(gl.TRIANGLES, 0, 3)),
    free: (texture) => gl.deleteTexture(texture),
    misuse: () => gl.enable(0),
  };
  gpu.start();
  return adapter(gpu, await faultOf());
}

export async function createWebGPUEngine() {
  let device, started;
  async function open() {
    device = await (await navigator.gpu.requestAdapter()).requestDevice();
    device.lost.then(({ reason }) => reason === "destroyed" || (started = open()));
  }
  await open();
  const gpu = {
    start: () => started,
    upload({ width, height, format }, data) {
      const usage = GPUTextureUsage.COPY_DST | GPUTextureUsage.TEXTURE_BINDING;
      const texture = device.createTexture({ size: [width, height], format, usage });
      device.queue.writeTexture({ texture }, data, { bytesPerRow: 4 * width }, [width, height]);
      return texture;
    },
    draw: (texture) => ({ texture }),
    free: (texture) => texture.destroy(),
    misuse: () => device.createBuffer({ size: 4, usage: 0 }),
  };
  return adapter(gpu, await faultOf());
}
