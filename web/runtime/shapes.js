// What a pass with a vertex shader needs: its vertices and indices, its depth buffer and its samples.

import { hasSize } from "./targets.js";

/** @import { Geometry, Kit } from "./types.d.ts" */

/** A point with a size is two triangles over four vertices. */
const POINT_CORNERS = [0, 1, 2, 2, 1, 3];

/** @param {Kit} kit */
export function addShapes(kit) {
  kit.openShape = async (raster, { backend, file }) => {
    const { runs, instances, points, vertices, indices, format, samples } = raster;
    /** @type {Geometry} */
    const geometry = { runs, instances };
    if (vertices) geometry.vertices = backend.buffer(await file(vertices), "vertex");
    if (indices) geometry.indices = backend.buffer(await file(indices), "index");
    if (points) {
      const corners = new Uint32Array(6 * points).map((_, index) => 4 * Math.floor(index / 6) + POINT_CORNERS[index % 6]);
      geometry.indices = backend.buffer(corners, "index");
    }

    return {
      geometry,
      resize(size) {
        const old = [...(geometry.samples ?? []), ...(geometry.depth ? [geometry.depth] : [])];
        if (hasSize(old[0], size)) return;
        for (const texture of old) backend.destroy(texture);
        const blends = Boolean(raster.blend);
        const make = (/** @type {GPUTextureFormat} */ format) => backend.texture({ size: [...size, 1], format, samples, blends });
        if (raster.depth) geometry.depth = make("depth32float");
        if (samples > 1) geometry.samples = Array.from({ length: raster.outputs }, () => make(format));
      },
    };
  };
}
