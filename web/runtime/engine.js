// Carries out a manifest on a backend, frame by frame. It knows nothing of the page or of the wall clock.

import { simulation, trackPointer } from "./stepping.js";
import { COVER, makeInput, sizeOf } from "./targets.js";
import { packUniforms } from "./uniforms.js";

/** @import { Binding, Context, Dispatch, FeedInput, ImageSource, InputEvent, Maker, Manifest, Moment } from "./types.d.ts" */
/** @import { Pair, Parameters, Pass, Resource, ResourceKind, Size, Step, Texture } from "./types.d.ts" */

/**
 * Returns the bindings that a page feeds by `name`.
 * @param {Manifest} manifest
 * @param {string} name
 */
export function readersOf({ cadences }, name) {
  const stages = cadences.flatMap(({ passes }) => passes).flatMap((pass) => pass.stages);
  return stages.flatMap((stage) => stage.bindings).filter((binding) => binding.input === name);
}

/**
 * @param {Pass} pass
 * @param {Context} context
 */
async function openPass(pass, context) {
  const { backend, kit } = context;
  const opening = pass.raster && kit.openShape?.(pass.raster, context);
  const [pipeline, shape] = await Promise.all([backend.pipeline(pass, pass.name), opening]);
  // `drawnFrom` stands for all that the pass last read, so that it is skipped until some of that changes.
  return { pass, pipeline, shape, drawnFrom: "" };
}

/**
 * @param {Context} context
 * @param {Parameters} parameters
 */
export async function openEngine(context, parameters) {
  const { backend, kit, manifest } = context;
  const opening = manifest.cadences.map(async (cadence) => ({
    cadence,
    passes: await Promise.all(cadence.passes.map((pass) => openPass(pass, context))),
    pointer: trackPointer(),
    due: cadence.rate ? simulation(cadence.rate, manifest.duration) : (/** @type {Moment} */ frame) => [frame],
    lastStep: /** @type {Step | undefined} */ (undefined),
  }));
  const making = manifest.resources.map(async (plan) => {
    const make = /** @type {Maker<ResourceKind> | undefined} */ (kit.makers[plan.kind]);
    return /** @type {Resource} */ ((await make?.(plan, context)) ?? { version: 0 });
  });
  const [cadences, resources] = await Promise.all([Promise.all(opening), Promise.all(making)]);
  const allPasses = cadences.flatMap(({ passes }) => passes);
  /** @type {Map<string | undefined, ReturnType<typeof makeInput>>} */
  const inputs = new Map();
  /** @type {Pair} */
  let picture = [1, 1];
  let presented = -1;

  /** @param {Binding | null | undefined} binding */
  function resourceOf(binding) {
    const input = inputs.get(binding?.input);
    if (input?.texture) return input;
    return binding?.resource === undefined ? undefined : resources[binding.resource];
  }

  /**
   * @param {Binding} binding
   * @param {number} material
   */
  function find(binding, material) {
    const resource = resourceOf(binding);
    if (binding.previous && resource?.previous) return resource.previous;
    return resource?.materials?.[material] ?? resource?.texture ?? resource?.buffer;
  }

  const textureOf = (/** @type {number} */ index) => /** @type {Texture} */ (resources[index].texture);
  const previousOf = (/** @type {number} */ index) => /** @type {Texture} */ (resources[index].previous);
  const versionsOf = (/** @type {number[]} */ indices) => indices.map((index) => resources[index].version).join();

  /**
   * @param {Dispatch} dispatch
   * @param {Pair} size
   */
  function workgroupsOf({ invocations, workgroup }, size) {
    let counts;
    if ("count" in invocations) counts = invocations.count;
    else if ("pixels" in invocations) counts = [...size, invocations.pixels];
    else counts = [resources[invocations.elements].elements ?? 0, 1, 1];
    return /** @type {Size} */ (counts.map((count, axis) => Math.ceil(count / workgroup[axis])));
  }

  /**
   * @param {typeof allPasses[number]} open
   * @param {Step} step
   */
  function runPass(open, step) {
    const { pass, pipeline, shape } = open;
    const { raster, dispatch } = pass;
    const size = sizeOf(pass.extent, picture);
    const isCube = raster !== undefined && pass.layers > 1;
    const channel = (/** @type {number} */ index) => resourceOf(pass.channels[index]);
    /** @type {FeedInput} */
    const input = { step, pass, size, pointerSize: isCube ? picture : size, layer: 0, context, channel };
    let uniforms = pass.stages.map((stage) => packUniforms(stage, input));

    let drawnFrom = "";
    if (dispatch?.once) {
      drawnFrom = "once";
    } else if (!pass.alwaysDraws) {
      const versions = pass.stages.map((stage) => stage.bindings.map((binding) => resourceOf(binding)?.version));
      drawnFrom = `${uniforms.join()};${versions.join()}`;
    }
    if (drawnFrom && drawnFrom === open.drawnFrom) return;
    open.drawnFrom = drawnFrom;

    if (raster?.drawsOver) for (const index of pass.targets) backend.copy(previousOf(index), textureOf(index));
    const targets = pass.targets.flatMap((index) => resources[index].texture ?? []);
    for (let layer = 0; layer < pass.layers; layer++) {
      if (layer > 0) uniforms = pass.stages.map((stage) => packUniforms(stage, { ...input, layer }));
      // A pass cannot sample a texture that it writes, so it samples a copy.
      for (const index of pass.shadows) backend.copy(textureOf(index), previousOf(index));
      if (dispatch) pipeline.dispatch?.({ uniforms, find }, workgroupsOf(dispatch, size));
      else pipeline.draw?.({ uniforms, find, targets, layer, geometry: shape?.geometry ?? COVER });
    }
    if (raster?.depthTarget !== undefined && shape?.geometry.depth) {
      backend.copyDepth(shape.geometry.depth, textureOf(raster.depthTarget));
    }
    for (const index of pass.writes) {
      const written = resources[index];
      if (written.texture) backend.makeMipmaps(written.texture);
      written.version++;
    }
  }

  /**
   * What was current becomes the previous frame.
   * @param {Pass} pass
   */
  function swapTargets({ raster, targets }) {
    for (const index of raster?.depthTarget === undefined ? targets : [...targets, raster.depthTarget]) {
      const target = resources[index];
      if (!target.previous) continue;
      [target.texture, target.previous] = [target.previous, target.texture];
      target.version++;
    }
  }

  /**
   * @param {typeof cadences[number]} open
   * @param {Moment} moment
   */
  function runStep(open, moment) {
    const { cadence } = open;
    const values = parameters.values(moment, context, cadence);
    const step = { ...moment, ...open.pointer.advance(moment), cadence, values };
    open.lastStep = step;
    for (const sound of context.sounds) sound.tune(values);
    for (const index of cadence.followed) resources[index].follow?.(step);
    for (const pass of cadence.passes) swapTargets(pass);
    for (const pass of open.passes) runPass(pass, step);
  }

  function present() {
    const shown = resources[manifest.shown];
    if (shown.texture && shown.version !== presented) backend.present(shown.texture);
    presented = shown.version;
  }

  return {
    context,
    resources,

    /** @param {Pair} size */
    resize(size) {
      picture = size;
      presented = -1;
      const before = allPasses.map(({ pass }) => versionsOf(pass.writes));
      for (const resource of resources) resource.resize?.(size);
      for (const [index, open] of allPasses.entries()) {
        const { pass, shape } = open;
        shape?.resize(sizeOf(pass.extent, size));
        // A pass that runs once runs again only for stores that are new.
        if (!pass.dispatch?.once || versionsOf(pass.writes) !== before[index]) open.drawnFrom = "";
      }
    },

    /**
     * Draws the next frame.
     * @param {Moment} moment
     * @param {InputEvent[]} events
     */
    frame(moment, events) {
      for (const input of inputs.values()) input.refresh();
      for (const open of cadences) {
        for (const event of events) open.pointer.waiting.push(event);
        for (const due of open.due(moment)) runStep(open, due);
      }
      present();
    },

    /** Shows the last frame again with the newest size, values and inputs. Passes that hold state are left alone. */
    redraw() {
      for (const input of inputs.values()) input.refresh();
      for (const { passes, lastStep } of cadences) {
        if (!lastStep) return;
        const step = { ...lastStep, values: parameters.values(lastStep, context) };
        for (const open of passes) if (!open.pass.holdsState) runPass(open, step);
      }
      present();
    },

    /**
     * @param {string} name
     * @param {ImageSource} source
     */
    input(name, source) {
      const mipmaps = readersOf(manifest, name).some((binding) => binding.sampling?.filter === "mipmap");
      const old = inputs.get(name);
      old?.dispose?.();
      inputs.set(name, Object.assign(makeInput(source, backend, mipmaps), { version: old?.version ?? 0 }));
    },

    /** Frees what is not the GPU's, such as a video. The backend frees the rest. */
    release() {
      for (const held of [...resources, ...context.sounds]) held.dispose?.();
    },
  };
}
