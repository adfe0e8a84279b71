// The textures that passes draw to, and those that the page itself feeds.

/** @import { Backend, Extent, Geometry, ImageSource, Maker, Pair, Resource, Texture } from "./types.d.ts" */

/** @type {Geometry} A pass with no vertex shader is one triangle. */
export const COVER = { runs: [{ first: 0, count: 3, material: 0 }], instances: 1 };

/**
 * @param {Extent} extent
 * @param {Pair} picture
 * @returns {Pair}
 */
export function sizeOf(extent, picture) {
  if ("size" in extent) return extent.size;
  const side = (/** @type {number} */ length) => Math.max(Math.round(length * extent.scale), 1);
  return [side(picture[0]), side(picture[1])];
}

/**
 * @param {Texture | undefined} texture
 * @param {Pair} size
 */
export function hasSize(texture, size) {
  return texture?.size[0] === size[0] && texture.size[1] === size[1];
}

/** @type {Maker<"target">} */
export function makeTarget(plan, { backend }) {
  /**
   * What was drawn carries over to the new size.
   * @param {Texture | undefined} old
   * @param {Pair} size
   */
  function carry(old, size) {
    const texture = backend.texture({ ...plan, size: [...size, plan.layers] });
    if (plan.start.some(Boolean)) backend.clear(texture, plan.start);
    if (old) {
      backend.copy(old, texture, plan.stretches);
      backend.destroy(old);
    }
    backend.makeMipmaps(texture);
    return texture;
  }

  /** @type {Resource} */
  const target = {
    version: 0,
    resize(picture) {
      const size = sizeOf(plan.extent, picture);
      if (hasSize(target.texture, size)) return;
      target.texture = carry(target.texture, size);
      if (plan.hasPrevious) target.previous = carry(target.previous, size);
      target.version++;
    },
  };
  return target;
}

/**
 * Whatever is not wired reads opaque black.
 * @type {Maker<"blank">}
 */
export function makeBlank({ dimension }, { backend }) {
  const layers = dimension === "cube" ? 6 : 1;
  const texture = backend.texture({ dimension, size: [1, 1, layers] });
  backend.write(texture, new Uint8Array(4 * layers).map((_, index) => (index % 4 === 3 ? 255 : 0)));
  return { version: 0, texture };
}

/**
 * Makes the texture of something that the page gave to `input`.
 * @param {ImageSource} source
 * @param {Backend} backend
 * @param {boolean} mipmaps
 */
export function makeInput(source, backend, mipmaps) {
  const isStill = source instanceof HTMLImageElement || source instanceof ImageBitmap;

  /** @returns {Pair} */
  function sizeNow() {
    if (source instanceof HTMLImageElement) return source.complete ? [source.naturalWidth, source.naturalHeight] : [0, 0];
    if (!(source instanceof HTMLVideoElement)) return [source.width, source.height];
    return source.readyState >= source.HAVE_CURRENT_DATA ? [source.videoWidth, source.videoHeight] : [0, 0];
  }

  /** @type {Resource & { refresh(): void }} */
  const input = {
    version: 0,
    refresh() {
      const size = sizeNow();
      // Until it has loaded, the sketch's own texture shows.
      if (size.includes(0) || (isStill && input.texture)) return;
      if (!input.texture || !hasSize(input.texture, size)) {
        input.dispose?.();
        input.texture = backend.texture({ size: [...size, 1], mipmaps });
      }
      // WebGL will not turn a bitmap over, but it will a canvas.
      const image = source instanceof ImageBitmap ? new OffscreenCanvas(...size) : source;
      if (image !== source && image instanceof OffscreenCanvas) image.getContext("2d")?.drawImage(source, 0, 0);
      backend.writeImage(input.texture, image, { flips: true });
      backend.makeMipmaps(input.texture);
      input.secs = source instanceof HTMLVideoElement ? source.currentTime : 0;
      // The count runs downwards, so that it never equals that of the texture that this replaces.
      input.version--;
    },
    dispose: () => input.texture && backend.destroy(input.texture),
  };
  return input;
}
