// The WebGPU backend, for sketches that compute. Each piece of work is submitted as soon as it is recorded.

import { sizeOf } from "./targets.js";

/** @import { Backend, BackendOptions, Bound, GpuBuffer, Job, Kit, Maker, Pipeline, Program } from "./types.d.ts" */
/** @import { Raster, Resource, Sampling, Size, Texture } from "./types.d.ts" */

/** @typedef {Texture & { handle: GPUTexture }} WebGpuTexture */
/** @typedef {GpuBuffer & { handle: GPUBuffer }} WebGpuBuffer */

/** @type {GPUFeatureName[]} */
const WANTED_FEATURES = ["float32-filterable", "float32-blendable", "texture-formats-tier1", "texture-formats-tier2", "shader-f16"];
const WANTED_LIMITS = /** @type {const} */ ([
  "maxTextureDimension2D",
  "maxBufferSize",
  "maxStorageBufferBindingSize",
  "maxStorageBuffersPerShaderStage",
  "maxStorageTexturesPerShaderStage",
  "maxComputeWorkgroupStorageSize",
  "maxComputeInvocationsPerWorkgroup",
  "maxComputeWorkgroupSizeX",
  "maxComputeWorkgroupSizeY",
  "maxColorAttachmentBytesPerSample",
]);

const gpuTexture = (/** @type {Bound} */ texture) => /** @type {WebGpuTexture} */ (texture).handle;
const gpuBuffer = (/** @type {Bound} */ buffer) => /** @type {WebGpuBuffer} */ (buffer).handle;

/**
 * Returns a view that can be drawn to, of one level of one layer.
 * @param {Texture} texture
 */
function planeOf(texture, layer = 0, level = 0) {
  const dimension = texture.dimension === "3d" ? "3d" : "2d";
  const baseArrayLayer = dimension === "3d" ? 0 : layer;
  return gpuTexture(texture).createView({ dimension, baseMipLevel: level, mipLevelCount: 1, baseArrayLayer, arrayLayerCount: 1 });
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {BackendOptions} options
 * @returns {Promise<Backend>}
 */
async function openWebGpu(canvas, { manifest, onLost, onRestored }) {
  const adapter = await navigator.gpu?.requestAdapter();
  const context = adapter && /** @type {GPUCanvasContext | null} */ (canvas.getContext("webgpu"));
  if (!adapter || !context) throw new Error("This sketch needs WebGPU, which this browser does not have.");
  const device = await adapter.requestDevice({
    requiredFeatures: WANTED_FEATURES.filter((feature) => adapter.features.has(feature)),
    requiredLimits: Object.fromEntries(WANTED_LIMITS.map((limit) => [limit, adapter.limits[limit]])),
  });
  const { queue } = device;
  const canvasFormat = navigator.gpu.getPreferredCanvasFormat();
  let isDisposed = false;
  void device.lost.then(() => {
    if (isDisposed) return;
    onLost();
    onRestored();
  });

  const blitModule = device.createShaderModule({ code: manifest.blit ?? "" });
  const cover = { module: blitModule, entryPoint: "cover" };
  /** @type {Map<string, GPURenderPipeline>} */
  const blits = new Map();
  /** @type {Map<string, GPUSampler>} */
  const samplers = new Map();

  /**
   * @param {GPUTextureFormat} format
   * @param {unknown} blends
   */
  function usable(format, blends) {
    const has32 = device.features.has("float32-filterable") && (!blends || device.features.has("float32-blendable"));
    return format === "rgba32float" && !has32 ? "rgba16float" : format;
  }

  /** @param {Sampling} sampling */
  function samplerFor({ filter, wrap }) {
    const between = filter === "nearest" ? "nearest" : "linear";
    let sampler = samplers.get(filter + wrap);
    sampler ??= device.createSampler({
      addressModeU: wrap,
      addressModeV: wrap,
      addressModeW: wrap,
      magFilter: between,
      minFilter: between,
      mipmapFilter: between,
      lodMaxClamp: filter === "mipmap" ? 32 : 0,
    });
    samplers.set(filter + wrap, sampler);
    return sampler;
  }

  /** @param {(encoder: GPUCommandEncoder) => void} record */
  function submit(record) {
    const encoder = device.createCommandEncoder();
    record(encoder);
    queue.submit([encoder.finish()]);
  }

  /**
   * Draws `source` through one of the functions of the blit shader.
   * @param {string} entryPoint
   * @param {GPUTextureView} source
   * @param {{ view: GPUTextureView, format: GPUTextureFormat, depthSlice?: number }} target
   */
  function blit(entryPoint, source, { view, format, depthSlice }) {
    const fragment = { module: blitModule, entryPoint, targets: [{ format }] };
    const pipeline = blits.get(entryPoint + format) ?? device.createRenderPipeline({ layout: "auto", vertex: cover, fragment });
    blits.set(entryPoint + format, pipeline);
    /** @type {GPUBindingResource[]} */
    const resources = entryPoint.includes("depth") ? [source] : [source, samplerFor({ filter: "linear", wrap: "clamp-to-edge" })];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    submit((encoder) => {
      const pass = encoder.beginRenderPass({ colorAttachments: [{ view, depthSlice, loadOp: "clear", storeOp: "store" }] });
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
      pass.draw(3, 1, 0, depthSlice);
      pass.end();
    });
  }

  /**
   * Returns the program's layout, and a function that binds a job to a pass.
   * @param {Program} program
   */
  function bindingsOf({ stages, raster }) {
    const { FRAGMENT, VERTEX, COMPUTE } = GPUShaderStage;
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
    const uniforms = stages.map(({ slots }) => device.createBuffer({ size: 16 * slots, usage }));
    const layouts = stages.map(({ bindings }, group) => {
      const visibility = raster ? [FRAGMENT, VERTEX][group] : COMPUTE;
      const entries = bindings.map(({ layout }, index) => ({ ...layout, binding: index + 1, visibility }));
      return device.createBindGroupLayout({ entries: [{ binding: 0, buffer: {}, visibility: visibility | VERTEX }, ...entries] });
    });

    /**
     * @param {GPURenderPassEncoder | GPUComputePassEncoder} pass
     * @param {Job} job
     * @param {number} material
     */
    function bind(pass, job, material) {
      for (const [group, { bindings }] of stages.entries()) {
        queue.writeBuffer(uniforms[group], 0, job.uniforms[group]);
        const resources = bindings.map((binding) => {
          const { layout, sampling } = binding;
          const bound = job.find(binding, material);
          if (layout?.sampler && sampling) return samplerFor(sampling);
          if (layout?.buffer) return { buffer: gpuBuffer(bound) };
          const dimension = (layout?.texture ?? layout?.storageTexture)?.viewDimension;
          return gpuTexture(bound).createView({ dimension, mipLevelCount: layout?.storageTexture ? 1 : undefined });
        });
        const entries = [{ buffer: uniforms[group] }, ...resources].map((resource, binding) => ({ binding, resource }));
        pass.setBindGroup(group, device.createBindGroup({ layout: layouts[group], entries }));
      }
    }
    return { layout: device.createPipelineLayout({ bindGroupLayouts: layouts }), bind };
  }

  /**
   * @param {Program} program
   * @returns {Promise<Pipeline>}
   */
  async function computePipeline(program) {
    const { layout, bind } = bindingsOf(program);
    const module = device.createShaderModule({ code: program.stages[0].code });
    const pipeline = await device.createComputePipelineAsync({ layout, compute: { module } });
    return {
      dispatch(job, workgroups) {
        submit((encoder) => {
          const pass = encoder.beginComputePass();
          pass.setPipeline(pipeline);
          bind(pass, job, 0);
          pass.dispatchWorkgroups(...workgroups);
          pass.end();
        });
      },
    };
  }

  /**
   * @param {Program} program
   * @param {Raster} raster
   * @returns {Promise<Pipeline>}
   */
  async function renderPipeline(program, raster) {
    const { layout, bind } = bindingsOf(program);
    const [fragment, vertex] = program.stages.map(({ code }) => device.createShaderModule({ code }));
    const { topology, blend, clear } = raster;
    const pipeline = await device.createRenderPipelineAsync({
      layout,
      vertex: vertex ? { module: vertex, buffers: raster.layout ? [raster.layout] : [] } : cover,
      // Targets are stored upside down, which turns anticlockwise triangles clockwise.
      primitive: { topology, frontFace: "cw", cullMode: raster.cull },
      depthStencil: raster.depth ? { format: "depth32float", depthWriteEnabled: true, depthCompare: "less" } : undefined,
      multisample: { count: raster.samples },
      fragment: { module: fragment, targets: Array(raster.outputs).fill({ format: usable(raster.format, blend), blend }) },
    });
    return {
      draw(job) {
        const { samples, depth, vertices, indices, runs, instances } = job.geometry;
        submit((encoder) => {
          const pass = encoder.beginRenderPass({
            colorAttachments: job.targets.map((target, index) => ({
              view: samples ? planeOf(samples[index]) : planeOf(target, job.layer),
              resolveTarget: samples && planeOf(target, job.layer),
              clearValue: index ? undefined : clear,
              loadOp: clear ? "clear" : "load",
              storeOp: "store",
            })),
            depthStencilAttachment: depth && { view: planeOf(depth), depthClearValue: 1, depthLoadOp: "clear", depthStoreOp: "store" },
          });
          pass.setPipeline(pipeline);
          if (vertices) pass.setVertexBuffer(0, gpuBuffer(vertices));
          if (indices) pass.setIndexBuffer(gpuBuffer(indices), "uint32");
          for (const { first, count, material } of instances ? runs : []) {
            bind(pass, job, material);
            if (indices) pass.drawIndexed(count, instances, first);
            else pass.draw(count, instances, first);
          }
          pass.end();
        });
      },
    };
  }

  /** @type {Backend} */
  const backend = {
    texture({ size, dimension = "2d", format = "rgba8unorm", mipmaps = false, samples = 1, blends, isStorage }) {
      const { TEXTURE_BINDING, RENDER_ATTACHMENT, COPY_SRC, COPY_DST, STORAGE_BINDING } = GPUTextureUsage;
      // A shader names a storage texture's format, so no other will do.
      if (!isStorage) format = usable(format, blends);
      const longest = Math.max(size[0], size[1], dimension === "3d" ? size[2] : 1);
      if (longest > device.limits.maxTextureDimension2D) throw new Error(`This device cannot hold a texture of ${size[0]} by ${size[1]}.`);
      const handle = device.createTexture({
        size,
        format,
        sampleCount: samples,
        dimension: dimension === "3d" ? "3d" : "2d",
        mipLevelCount: mipmaps ? 32 - Math.clz32(longest) : 1,
        usage: TEXTURE_BINDING | RENDER_ATTACHMENT | (samples > 1 ? 0 : COPY_SRC | COPY_DST) | (isStorage ? STORAGE_BINDING : 0),
      });
      return /** @type {WebGpuTexture} */ ({ size, dimension, format, mipmaps, samples, handle });
    },

    buffer(contents, use) {
      const { VERTEX, INDEX, STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
      const bytes = typeof contents === "number" ? contents : contents.byteLength;
      const most = use === "storage" ? device.limits.maxStorageBufferBindingSize : device.limits.maxBufferSize;
      if (bytes > most) throw new Error(`This device cannot hold a buffer of ${bytes} bytes.`);
      const usage = { vertex: VERTEX, index: INDEX, storage: STORAGE }[use] | COPY_SRC | COPY_DST;
      const handle = device.createBuffer({ size: bytes, usage });
      if (typeof contents !== "number") queue.writeBuffer(handle, 0, contents);
      return /** @type {WebGpuBuffer} */ ({ bytes, handle });
    },

    destroy: (thing) => gpuTexture(thing).destroy(),
    writeBuffer: (buffer, contents) => queue.writeBuffer(gpuBuffer(buffer), 0, contents),

    write(texture, texels) {
      const [width, height] = texture.size;
      const data = texture.format === "rgba16float" ? new Float16Array(texels) : texels;
      const layout = { bytesPerRow: 4 * width * data.BYTES_PER_ELEMENT, rowsPerImage: height };
      queue.writeTexture({ texture: gpuTexture(texture) }, data, layout, texture.size);
    },

    writeImage(texture, source, { layer = 0, flips, premultiplies }) {
      const target = { texture: gpuTexture(texture), origin: [0, 0, layer], premultipliedAlpha: premultiplies };
      queue.copyExternalImageToTexture({ source, flipY: flips }, target, texture.size.slice(0, 2));
    },

    clear(texture, clearValue) {
      for (let layer = 0; layer < texture.size[2]; layer++) {
        const view = planeOf(texture, layer);
        submit((encoder) => encoder.beginRenderPass({ colorAttachments: [{ view, clearValue, loadOp: "clear", storeOp: "store" }] }).end());
      }
    },

    copy(from, to, stretches) {
      if (stretches && to.dimension === "2d") return blit("resample", planeOf(from), { view: planeOf(to), format: to.format });
      const size = /** @type {Size} */ (from.size.map((side, axis) => Math.min(side, to.size[axis])));
      submit((encoder) => encoder.copyTextureToTexture({ texture: gpuTexture(from) }, { texture: gpuTexture(to) }, size));
      backend.makeMipmaps(to);
    },

    copyBuffer(from, to) {
      submit((encoder) => encoder.copyBufferToBuffer(gpuBuffer(from), 0, gpuBuffer(to), 0, Math.min(from.bytes, to.bytes)));
    },

    copyDepth(from, to) {
      blit(from.samples > 1 ? "first_depth_sample" : "depth", planeOf(from), { view: planeOf(to), format: to.format });
    },

    makeMipmaps(texture) {
      const { format, dimension, size } = texture;
      const isVolume = dimension === "3d";
      for (let level = 1; level < gpuTexture(texture).mipLevelCount; level++) {
        for (let layer = 0; layer < (isVolume ? Math.max(size[2] >> level, 1) : size[2]); layer++) {
          const target = { view: planeOf(texture, layer, level), format, depthSlice: isVolume ? layer : undefined };
          blit(isVolume ? "resample_volume" : "resample", planeOf(texture, layer, level - 1), target);
        }
      }
    },

    async pipeline(program, label) {
      try {
        return await (program.raster ? renderPipeline(program, program.raster) : computePipeline(program));
      } catch (error) {
        throw new Error(`This browser cannot run the pass ${label}. ${String(error)}`, { cause: error });
      }
    },

    present(texture) {
      // Another sketch may have had the canvas since the last frame.
      if (context.getConfiguration()?.device !== device) context.configure({ device, format: canvasFormat });
      blit("show_scaled", planeOf(texture), { view: context.getCurrentTexture().createView(), format: canvasFormat });
    },

    dispose() {
      isDisposed = true;
      device.destroy();
    },
  };
  return backend;
}

/** @type {Maker<"buffer">} */
function makeStorageBuffer({ extent, layers, sizes }, { backend }) {
  /** @type {Resource} */
  const store = {
    version: 0,
    resize(picture) {
      const [width, height] = sizeOf(extent, picture);
      // Each pass may see the buffer as another type, and the largest decides.
      const bytes = Math.max(...sizes.map(([start, stride]) => start + stride * width * height * layers));
      const old = store.buffer;
      if (old?.bytes === bytes) return;
      store.buffer = backend.buffer(bytes, "storage");
      store.elements = Math.floor((bytes - sizes[0][0]) / sizes[0][1]);
      store.version++;
      if (!old) return;
      backend.copyBuffer?.(old, store.buffer);
      backend.destroy(old);
    },
  };
  return store;
}

/** @param {Kit} kit */
export function addWebGpu(kit) {
  kit.openWebGpu = openWebGpu;
  kit.makers.buffer = makeStorageBuffer;
}
