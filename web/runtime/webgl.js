// The WebGL 2 backend. Every draw sets all the state that it needs, so two sketches can take turns with one context.

import { COVER } from "./targets.js";

/** @import { Backend, BackendOptions, DrawJob, GpuBuffer, Kit, Pipeline, Program, Raster, Sampling, Texture } from "./types.d.ts" */

/** @typedef {Texture & { id: number, kind: number, handle: WebGLTexture }} GlTexture A multisampled one is a renderbuffer. */
/** @typedef {GpuBuffer & { kind: number, handle: WebGLBuffer }} GlBuffer */

const COVER_GLSL = "#version 300 es\nvoid main(){gl_Position=vec4(4*(gl_VertexID&1)-1,2*(gl_VertexID&2)-1,0,1);}";
const DEPTH_GLSL = "#version 300 es\nuniform highp sampler2D depth;out highp vec4 color;void main(){color=vec4(texelFetch(depth,ivec2(gl_FragCoord.xy),0).r,0,0,1);}";

/**
 * Returns WebGL's numbers for the manifest's words, which are WebGPU's.
 * @param {WebGL2RenderingContext} gl
 * @returns {Record<string, number>}
 */
const wordsOf = (gl) => ({
  "2d": gl.TEXTURE_2D,
  "2d-array": gl.TEXTURE_2D_ARRAY,
  cube: gl.TEXTURE_CUBE_MAP,
  "3d": gl.TEXTURE_3D,
  rgba8unorm: gl.RGBA8,
  "rgba8unorm-srgb": gl.SRGB8_ALPHA8,
  rgba16float: gl.RGBA16F,
  rgba32float: gl.RGBA32F,
  depth32float: gl.DEPTH_COMPONENT32F,
  "clamp-to-edge": gl.CLAMP_TO_EDGE,
  repeat: gl.REPEAT,
  "mirror-repeat": gl.MIRRORED_REPEAT,
  nearest: gl.NEAREST,
  linear: gl.LINEAR,
  mipmap: gl.LINEAR_MIPMAP_LINEAR,
  "point-list": gl.POINTS,
  "line-list": gl.LINES,
  "line-strip": gl.LINE_STRIP,
  "triangle-list": gl.TRIANGLES,
  "triangle-strip": gl.TRIANGLE_STRIP,
  one: gl.ONE,
  "src-alpha": gl.SRC_ALPHA,
  "one-minus-src": gl.ONE_MINUS_SRC_COLOR,
  "one-minus-src-alpha": gl.ONE_MINUS_SRC_ALPHA,
  add: gl.FUNC_ADD,
  max: gl.MAX,
  front: gl.FRONT,
  back: gl.BACK,
});

/**
 * @param {HTMLCanvasElement} canvas
 * @param {BackendOptions} options
 * @returns {Backend}
 */
function openWebGl(canvas, { isRead, onLost, onRestored }) {
  const context = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false, preserveDrawingBuffer: isRead });
  if (!context) throw new Error("This sketch needs WebGL 2, which this browser does not have.");
  const gl = context;
  const draws32 = gl.getExtension("EXT_color_buffer_float");
  const draws16 = draws32 ?? gl.getExtension("EXT_color_buffer_half_float");
  const filters32 = gl.getExtension("OES_texture_float_linear");
  const blends32 = gl.getExtension("EXT_float_blend");
  const parallel = gl.getExtension("KHR_parallel_shader_compile");
  const words = wordsOf(gl);
  const word = (/** @type {string | undefined} */ name) => words[name ?? ""];

  /** @type {Map<object, () => void>} This says how to free each thing that has been made. */
  const made = new Map();
  /** @type {Map<string, { textures: GlTexture[], handle: WebGLFramebuffer }>} */
  const framebuffers = new Map();
  /** @type {Map<string, WebGLSampler>} */
  const samplers = new Map();
  const ending = new AbortController();
  const { signal } = ending;
  let nextId = 0;
  /** @type {Pipeline | undefined} */
  let depthCopy;

  /** @param {Event} event */
  function lose(event) {
    // Without this the browser never gives the context back.
    event.preventDefault();
    onLost();
  }
  function restore() {
    ending.abort();
    onRestored();
  }
  canvas.addEventListener("webglcontextlost", lose, { signal });
  canvas.addEventListener("webglcontextrestored", restore, { signal });

  /**
   * @param {number} capability
   * @param {unknown} isOn
   */
  const toggle = (capability, isOn) => (isOn ? gl.enable(capability) : gl.disable(capability));

  /** @param {Texture} texture */
  function bindTexture(texture) {
    const { kind, handle } = /** @type {GlTexture} */ (texture);
    gl.bindTexture(kind, handle);
    return kind;
  }

  /** @param {GpuBuffer} buffer */
  function bindBuffer(buffer) {
    const { kind, handle } = /** @type {GlBuffer} */ (buffer);
    gl.bindBuffer(kind, handle);
    return kind;
  }

  /**
   * @param {Texture} texture
   * @param {number} face
   */
  const planeKind = (texture, face) => (texture.dimension === "cube" ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : gl.TEXTURE_2D);

  /**
   * Binds a framebuffer with one face of each of `attached`. With none it binds the canvas.
   * @param {number} point
   * @param {Texture[]} attached
   */
  function bindFramebuffer(point, attached, face = 0) {
    const textures = /** @type {GlTexture[]} */ (attached);
    const key = `${textures.map((texture) => texture.id).join()}/${face}`;
    if (textures.length && !framebuffers.has(key)) {
      const handle = gl.createFramebuffer();
      framebuffers.set(key, { textures, handle });
      gl.bindFramebuffer(point, handle);
      /** @type {number[]} */
      const colors = [];
      for (const texture of textures) {
        const attachment = texture.format === "depth32float" ? gl.DEPTH_ATTACHMENT : gl.COLOR_ATTACHMENT0 + colors.length;
        if (attachment !== gl.DEPTH_ATTACHMENT) colors.push(attachment);
        if (texture.samples > 1) gl.framebufferRenderbuffer(point, attachment, gl.RENDERBUFFER, texture.handle);
        else gl.framebufferTexture2D(point, attachment, planeKind(texture, face), texture.handle, 0);
      }
      if (colors.length > 1) gl.drawBuffers(colors);
    }
    gl.bindFramebuffer(point, framebuffers.get(key)?.handle ?? null);
  }

  const canvasSize = () => [gl.drawingBufferWidth, gl.drawingBufferHeight];

  /**
   * @param {Texture} from
   * @param {Texture | undefined} to
   * @param {{ stretches?: boolean, fromFace?: number, toFace?: number }} how
   */
  function blit(from, to, { stretches, fromFace, toFace }) {
    bindFramebuffer(gl.READ_FRAMEBUFFER, [from], fromFace);
    bindFramebuffer(gl.DRAW_FRAMEBUFFER, to ? [to] : [], toFace);
    const [width, height] = from.size;
    const [toWidth, toHeight] = stretches ? (to?.size ?? canvasSize()) : from.size;
    const mask = from.format === "depth32float" ? gl.DEPTH_BUFFER_BIT : gl.COLOR_BUFFER_BIT;
    const filter = toWidth === width && toHeight === height ? gl.NEAREST : gl.LINEAR;
    gl.blitFramebuffer(0, 0, width, height, 0, 0, toWidth, toHeight, mask, filter);
    // Chromium refuses the next blit to the canvas if the same framebuffer stays bound for reading while it composites.
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  }

  /**
   * @param {Sampling} sampling
   * @param {Texture} texture
   */
  function samplerFor({ filter, wrap }, texture) {
    const smaller = filter === "mipmap" && !texture.mipmaps ? "linear" : filter;
    let sampler = samplers.get(smaller + wrap);
    if (!sampler) {
      sampler = gl.createSampler();
      samplers.set(smaller + wrap, sampler);
      gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, word(smaller));
      gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, filter === "nearest" ? gl.NEAREST : gl.LINEAR);
      for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R]) gl.samplerParameteri(sampler, axis, word(wrap));
    }
    return sampler;
  }

  /** @param {Program} program */
  function link({ stages }) {
    const handle = gl.createProgram();
    made.set(handle, () => gl.deleteProgram(handle));
    for (const [index, kind] of [gl.FRAGMENT_SHADER, gl.VERTEX_SHADER].entries()) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
      made.set(shader, () => gl.deleteShader(shader));
      gl.shaderSource(shader, stages[index]?.code ?? COVER_GLSL);
      gl.compileShader(shader);
      gl.attachShader(handle, shader);
    }
    gl.linkProgram(handle);
    return handle;
  }

  /**
   * @param {Raster | undefined} raster
   * @param {DrawJob} job
   */
  function beginDraw(raster, { targets, layer, geometry: { samples, depth, vertices, indices } }) {
    bindFramebuffer(gl.DRAW_FRAMEBUFFER, [...(samples ?? targets), ...(depth ? [depth] : [])], layer);
    const [width, height] = targets[0]?.size ?? canvasSize();
    gl.viewport(0, 0, width, height);
    const { blend, clear, cull = "none", layout } = raster ?? {};
    if (clear) for (const index of targets.keys()) gl.clearBufferfv(gl.COLOR, index, index ? [0, 0, 0, 0] : clear);
    if (depth) gl.clearBufferfv(gl.DEPTH, 0, [1]);
    toggle(gl.DITHER, false);
    toggle(gl.DEPTH_TEST, depth);
    toggle(gl.CULL_FACE, cull !== "none");
    if (cull !== "none") gl.cullFace(word(cull));
    toggle(gl.BLEND, blend);
    if (blend) {
      const { color, alpha } = blend;
      gl.blendEquation(word(color.operation));
      gl.blendFuncSeparate(word(color.srcFactor), word(color.dstFactor), word(alpha.srcFactor), word(alpha.dstFactor));
    }
    if (indices) bindBuffer(indices);
    if (!vertices || !layout) return;
    bindBuffer(vertices);
    for (const { shaderLocation, format, offset } of layout.attributes) {
      gl.enableVertexAttribArray(shaderLocation);
      gl.vertexAttribPointer(shaderLocation, Number(format.at(-1)), gl.FLOAT, false, layout.arrayStride, offset);
      gl.vertexAttribDivisor(shaderLocation, Number(layout.stepMode === "instance"));
    }
  }

  /**
   * @param {WebGLProgram} handle A program that has linked.
   * @param {Program} program
   * @returns {Pipeline}
   */
  function pipelineOf(handle, { stages, raster }) {
    const bindings = stages.flatMap((stage) => stage.bindings);
    const vertexArray = gl.createVertexArray();
    made.set(vertexArray, () => gl.deleteVertexArray(vertexArray));
    gl.useProgram(handle);
    for (const [unit, { name = "" }] of bindings.entries()) gl.uniform1i(gl.getUniformLocation(handle, name), unit);
    const blocks = stages.map(({ block, slots }, point) => {
      const index = block ? gl.getUniformBlockIndex(handle, block) : gl.INVALID_INDEX;
      if (index === gl.INVALID_INDEX) return undefined;
      gl.uniformBlockBinding(handle, index, point);
      return makeBuffer(16 * slots, gl.UNIFORM_BUFFER);
    });

    return {
      draw(job) {
        const { geometry, targets, layer } = job;
        gl.useProgram(handle);
        gl.bindVertexArray(vertexArray);
        for (const [point, block] of blocks.entries()) {
          if (!block) continue;
          gl.bindBufferBase(gl.UNIFORM_BUFFER, point, block.handle);
          gl.bufferData(gl.UNIFORM_BUFFER, job.uniforms[point], gl.DYNAMIC_DRAW);
        }
        beginDraw(raster, job);
        const mode = word(raster?.topology ?? "triangle-list");
        for (const { first, count, material } of geometry.runs) {
          for (const [unit, binding] of bindings.entries()) {
            const texture = /** @type {Texture} */ (job.find(binding, material));
            gl.activeTexture(gl.TEXTURE0 + unit);
            bindTexture(texture);
            gl.bindSampler(unit, samplerFor(binding.sampling ?? { filter: "nearest", wrap: "clamp-to-edge" }, texture));
          }
          if (geometry.indices) gl.drawElementsInstanced(mode, count, gl.UNSIGNED_INT, 4 * first, geometry.instances);
          else gl.drawArraysInstanced(mode, first, count, geometry.instances);
        }
        gl.bindVertexArray(null);
        for (const [index, samples] of geometry.samples?.entries() ?? []) blit(samples, targets[index], { toFace: layer });
      },
    };
  }

  /**
   * @param {number | ArrayBufferView<ArrayBuffer>} contents
   * @param {number} kind
   * @returns {GlBuffer}
   */
  function makeBuffer(contents, kind) {
    const isEmpty = typeof contents === "number";
    const buffer = { kind, handle: gl.createBuffer(), bytes: isEmpty ? contents : contents.byteLength };
    made.set(buffer, () => gl.deleteBuffer(buffer.handle));
    bindBuffer(buffer);
    gl.bufferData(kind, isEmpty ? new Uint8Array(contents) : contents, isEmpty ? gl.DYNAMIC_DRAW : gl.STATIC_DRAW);
    return buffer;
  }

  /**
   * @param {boolean} flips
   * @param {boolean} premultiplies
   */
  function unpackAs(flips, premultiplies) {
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, flips);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, premultiplies);
  }

  /** @type {Backend} */
  const backend = {
    texture({ size, dimension = "2d", format = "rgba8unorm", mipmaps = false, samples = 1, blends }) {
      const [width, height, depth] = size;
      if (format === "rgba32float" && !(draws32 && filters32 && (blends32 || !blends))) format = "rgba16float";
      if (format === "rgba16float" && !draws16) throw new Error("This sketch needs float textures, which this device cannot draw to.");
      const longest = Math.max(width, height, dimension === "3d" ? depth : 1);
      if (longest > gl.getParameter(gl.MAX_TEXTURE_SIZE)) throw new Error(`This device cannot hold a texture of ${width} by ${height}.`);
      const handle = samples > 1 ? gl.createRenderbuffer() : gl.createTexture();
      /** @type {GlTexture} */
      const texture = { size, dimension, format, mipmaps, samples, handle, id: nextId++, kind: word(dimension) };
      const levels = mipmaps ? 32 - Math.clz32(longest) : 1;
      made.set(texture, () => (samples > 1 ? gl.deleteRenderbuffer(handle) : gl.deleteTexture(handle)));
      if (samples > 1) {
        gl.bindRenderbuffer(gl.RENDERBUFFER, handle);
        gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, word(format), width, height);
      } else if (dimension === "2d" || dimension === "cube") {
        gl.texStorage2D(bindTexture(texture), levels, word(format), width, height);
      } else {
        gl.texStorage3D(bindTexture(texture), levels, word(format), width, height, depth);
      }
      return texture;
    },

    buffer: (contents, use) => makeBuffer(contents, use === "index" ? gl.ELEMENT_ARRAY_BUFFER : gl.ARRAY_BUFFER),
    writeBuffer: (buffer, contents) => gl.bufferSubData(bindBuffer(buffer), 0, contents),

    destroy(thing) {
      made.get(thing)?.();
      made.delete(thing);
      for (const [key, { textures, handle }] of framebuffers) {
        if (!textures.some((texture) => texture === thing)) continue;
        gl.deleteFramebuffer(handle);
        framebuffers.delete(key);
      }
    },

    write(texture, texels) {
      const [width, height, depth] = texture.size;
      const type = texels instanceof Float32Array ? gl.FLOAT : gl.UNSIGNED_BYTE;
      const kind = bindTexture(texture);
      unpackAs(false, false);
      if (kind === gl.TEXTURE_3D || kind === gl.TEXTURE_2D_ARRAY) {
        return gl.texSubImage3D(kind, 0, 0, 0, 0, width, height, depth, gl.RGBA, type, texels);
      }
      for (let face = 0; face < depth; face++) {
        gl.texSubImage2D(planeKind(texture, face), 0, 0, 0, width, height, gl.RGBA, type, texels, 4 * width * height * face);
      }
    },

    writeImage(texture, image, { layer = 0, flips = false, premultiplies = false }) {
      bindTexture(texture);
      unpackAs(flips, premultiplies);
      gl.texSubImage2D(planeKind(texture, layer), 0, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, image);
    },

    clear(texture, color) {
      for (let face = 0; face < texture.size[2]; face++) {
        bindFramebuffer(gl.DRAW_FRAMEBUFFER, [texture], face);
        gl.clearBufferfv(gl.COLOR, 0, color);
      }
    },

    copy(from, to, stretches) {
      for (let face = 0; face < from.size[2]; face++) blit(from, to, { stretches, fromFace: face, toFace: face });
    },

    // A depth texture cannot be filtered, so its numbers are drawn to one that can.
    copyDepth(from, to) {
      const program = { stages: [{ code: DEPTH_GLSL, slots: 0, uniforms: [], bindings: [{ name: "depth" }] }] };
      depthCopy ??= pipelineOf(link(program), program);
      const resolved = from.samples > 1 ? backend.texture({ size: from.size, format: from.format }) : from;
      if (resolved !== from) blit(from, resolved, {});
      depthCopy.draw?.({ uniforms: [], find: () => resolved, targets: [to], layer: 0, geometry: COVER });
      if (resolved !== from) backend.destroy(resolved);
    },

    makeMipmaps(texture) {
      if (texture.mipmaps) gl.generateMipmap(bindTexture(texture));
    },

    async pipeline(program, label) {
      const handle = link(program);
      // Every pass starts to compile before any is waited for.
      await Promise.resolve();
      while (parallel && gl.getProgramParameter(handle, parallel.COMPLETION_STATUS_KHR) === false) {
        await new Promise((resume) => setTimeout(resume));
      }
      if (!gl.getProgramParameter(handle, gl.LINK_STATUS) && !gl.isContextLost()) {
        const logs = gl.getAttachedShaders(handle)?.map((shader) => gl.getShaderInfoLog(shader)) ?? [];
        throw new Error(`This browser cannot compile the pass ${label}. ${logs.join("")}${gl.getProgramInfoLog(handle)}`);
      }
      return pipelineOf(handle, program);
    },

    present: (texture) => blit(texture, undefined, { stretches: true }),

    read(texture) {
      const [width, height] = texture.size;
      const texels = new Float32Array(4 * width * height);
      bindFramebuffer(gl.READ_FRAMEBUFFER, [texture]);
      gl.readPixels(0, 0, width, height, gl.RGBA, gl.FLOAT, texels);
      return texels;
    },

    dispose() {
      ending.abort();
      gl.useProgram(null);
      for (const free of made.values()) free();
      for (const { handle } of framebuffers.values()) gl.deleteFramebuffer(handle);
      for (const sampler of samplers.values()) gl.deleteSampler(sampler);
      for (const kept of [made, framebuffers, samplers]) kept.clear();
    },
  };
  return backend;
}

/** @param {Kit} kit */
export function addWebGl(kit) {
  kit.openWebGl = openWebGl;
}
