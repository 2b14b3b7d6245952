// WebGL2 has no passes of its own. Here one is a run of clears and draws on a framebuffer, up to the next bind.
import { mix, Settings } from "./hashing.js";
import { observe } from "./hooks.js";
import { countActivity, judgePass, noteStack } from "./ledger.js";
import { mixDrawInputs } from "./webgl_inputs.js";
import { GL, glResource, levelKey, recordOf, stateOf } from "./webgl_state.js";
/** @import { Attachment, GlResource, GlState } from "./webgl_state.js" */

class GlFramebuffer {
  /** @type {Map<number, Attachment>} */
  attachments = new Map();
  settings = new Settings();

  written() {
    for (const { resource, level, layer } of this.attachments.values()) {
      resource.forget(
        level,
        layer < 0 ? undefined : { x: 0, y: 0, z: layer, width: Infinity, height: Infinity, depth: 1 },
      );
    }
  }
}

export class GlPass {
  draws = 0;
  cleared = false;
  /** Whether running it again would leave the same result and have no other effect. */
  pure = true;

  /** @param {GlFramebuffer} framebuffer The canvas is one with no attachments. */
  constructor(framebuffer) {
    this.framebuffer = framebuffer;
    const attachments = [...framebuffer.attachments].sort(([one], [other]) => one - other);
    this.targets = attachments.map(([, { resource }]) => resource);
    this.before = this.targets.map(({ version, renderedBy }) => ({ version, renderedBy }));
    this.hash = mix(
      0,
      attachments.map(([point, { level, layer }]) => [point, level, layer]),
    );
  }
}

/** @type {Set<GlState>} */
const statesInPass = new Set();
/** Extensions that set state which the audit does not follow. */
const UNFOLLOWED =
  /^(OES_draw_buffers_indexed|EXT_clip_control|EXT_polygon_offset_clamp|WEBGL_polygon_mode|WEBGL_provoking_vertex)$/;

/** @param {WebGL2RenderingContext} gl @param {number} target */
function framebufferOf(gl, target = GL.DRAW_FRAMEBUFFER) {
  const handle = gl.getParameter(
    target === GL.READ_FRAMEBUFFER ? GL.READ_FRAMEBUFFER_BINDING : GL.DRAW_FRAMEBUFFER_BINDING,
  );
  return handle ? recordOf(handle, () => new GlFramebuffer()) : new GlFramebuffer();
}

/** @param {GlState} state */
function endPass(state) {
  const { pass } = state;
  if (pass) judgePass(pass.targets, pass.before, pass.pure && pass.draws > 0 ? pass.hash : null);
  state.pass = null;
  statesInPass.delete(state);
}

export function endWebGlPasses() {
  statesInPass.forEach(endPass);
}

/** @param {WebGL2RenderingContext} gl @param {GlResource} texture About to be written by something else. */
export function endPassOn(gl, texture) {
  if (stateOf(gl).pass?.targets.includes(texture)) endPass(stateOf(gl));
}

/** @param {WebGL2RenderingContext} gl @param {string} name @param {any[]} args */
function noteOutput(gl, name, args) {
  const state = stateOf(gl);
  if (!state.pass) {
    state.pass = new GlPass(framebufferOf(gl));
    statesInPass.add(state);
    countActivity("passes");
    if (state.pass.before[0]?.renderedBy) noteStack(state.pass.targets[0]);
  }
  const { pass } = state;
  pass.framebuffer.written();
  if (pass.targets.length > 0) {
    const capabilities = [...state.enabled].sort();
    pass.hash = mix(pass.hash, [
      name,
      args,
      state.settings.hash,
      pass.framebuffer.settings.hash,
      capabilities,
    ]);
  }
  return pass;
}

/** @param {WebGL2RenderingContext} gl @param {string} name @param {any[]} args */
function noteDraw(gl, name, args) {
  const [state, pass] = [stateOf(gl), noteOutput(gl, name, args)];
  countActivity("draws");
  pass.draws++;
  for (const buffer of state.feedback) buffer.forget();
  const accumulates = state.enabled.has(GL.STENCIL_TEST) || (state.enabled.has(GL.BLEND) && !pass.cleared);
  if (accumulates || state.feedback.length > 0 || state.queries > 0) pass.pure = false;
  if (pass.pure && pass.targets.length > 0) pass.hash = mixDrawInputs(gl, pass.hash);
}

/** @param {WebGL2RenderingContext} gl @param {string} name @param {any[]} args */
function noteClear(gl, name, args) {
  const state = stateOf(gl);
  const clearsColor = name === "clear" ? args[0] & GL.COLOR_BUFFER_BIT : args[0] === GL.COLOR;
  const whole = Boolean(clearsColor) && !state.enabled.has(GL.SCISSOR_TEST);
  if (whole && state.pass?.draws) endPass(state);
  noteOutput(gl, name, args).cleared ||= whole;
}

/** @param {WebGL2RenderingContext} gl @param {number} target @param {number} point @param {object | null} handle */
function attach(gl, target, point, handle, level = 0, layer = -1) {
  endPass(stateOf(gl));
  const [{ attachments }, resource] = [framebufferOf(gl, target), glResource(handle)];
  if (resource) attachments.set(point, { resource, level, layer });
  else attachments.delete(point);
}

/** @param {WebGL2RenderingContext} gl @param {string} name @param {any} extension */
function watchExtension(gl, name, extension) {
  for (const method of Object.keys(Object.getPrototypeOf(extension))) {
    if (/^(draw|multiDraw)/.test(method)) observe(extension, method, (_, args) => noteDraw(gl, method, args));
    else if (method === "framebufferTextureMultiviewOVR") {
      observe(extension, method, (_, [target, point, texture, level]) =>
        attach(gl, target, point, texture, level * 6),
      );
    } else if (UNFOLLOWED.test(name))
      observe(extension, method, () => stateOf(gl).settings.set(name, Math.random()));
  }
}

export function watchWebGlPasses() {
  /** @param {string} name @param {(gl: WebGL2RenderingContext, ...args: any[]) => unknown} note */
  const on = (name, note) =>
    observe(GL.prototype, name, (gl, args) => gl.isContextLost() || note(gl, ...args));
  for (const name of Object.keys(GL.prototype)) {
    if (/^draw(Arrays|Elements|Range)/.test(name)) on(name, (gl, ...args) => noteDraw(gl, name, args));
    if (/^clear($|Buffer)/.test(name)) on(name, (gl, ...args) => noteClear(gl, name, args));
  }
  on("bindFramebuffer", (gl, target) => target === GL.READ_FRAMEBUFFER || endPass(stateOf(gl)));
  on("deleteFramebuffer", (gl) => endPass(stateOf(gl)));
  on("drawBuffers", (gl, buffers) => framebufferOf(gl).settings.set("drawBuffers", buffers));
  on("framebufferTexture2D", (gl, target, point, face, texture, level) =>
    attach(gl, target, point, texture, levelKey(face, level)),
  );
  on("framebufferTextureLayer", (gl, target, point, texture, level, layer) =>
    attach(gl, target, point, texture, level * 6, layer),
  );
  on("framebufferRenderbuffer", (gl, target, point, _, renderbuffer) =>
    attach(gl, target, point, renderbuffer),
  );
  for (const name of ["blitFramebuffer", "invalidateFramebuffer", "invalidateSubFramebuffer"]) {
    on(name, (gl, target) => {
      endPass(stateOf(gl));
      framebufferOf(gl, name === "blitFramebuffer" ? GL.DRAW_FRAMEBUFFER : target).written();
    });
  }
  for (const name of ["beginTransformFeedback", "resumeTransformFeedback"]) {
    on(name, (gl) => {
      const length = gl.getParameter(GL.MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS);
      const handles = Array.from({ length }, (_, index) =>
        gl.getIndexedParameter(GL.TRANSFORM_FEEDBACK_BUFFER_BINDING, index),
      );
      stateOf(gl).feedback = handles.flatMap((handle) => glResource(handle) ?? []);
    });
  }
  for (const name of ["endTransformFeedback", "pauseTransformFeedback"])
    on(name, (gl) => (stateOf(gl).feedback = []));
  const watched = new WeakSet();
  observe(GL.prototype, "getExtension", (gl, [name], extension) => {
    if (!extension || watched.has(extension)) return;
    watched.add(extension);
    watchExtension(gl, name, extension);
  });
}
