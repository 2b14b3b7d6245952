// The test writes the fault that the next engine has into fault.txt.
export let fault = "";

export async function readFault() {
  fault = await (await fetch(new URL("fault.txt", import.meta.url), { cache: "no-store" })).text();
}

const GL = WebGL2RenderingContext;
export const GL_WORDS = {
  nearest: GL.NEAREST,
  linear: GL.LINEAR,
  repeat: GL.REPEAT,
  "clamp-to-edge": GL.CLAMP_TO_EDGE,
  "mirrored-repeat": GL.MIRRORED_REPEAT,
};

export function linkProgram(gl) {
  const program = gl.createProgram();
  for (const [type, body] of [
    [gl.VERTEX_SHADER, "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.0; }"],
    [
      gl.FRAGMENT_SHADER,
      "uniform sampler2D map; out lowp vec4 color; void main() { color = texture(map, vec2(0)); }",
    ],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, `#version 300 es\n${body}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  return program;
}

export function gpuSampler(device, { filter, minFilter, wrap }) {
  const mode = wrap.replace("mirrored", "mirror");
  return device.createSampler({ magFilter: filter, minFilter, addressModeU: mode, addressModeV: mode });
}
