// Text textures. The letters come as outlines, so they are sharp at any size and need no font.

import { hasSize, sizeOf } from "./targets.js";

/** @import { Kit, Resource } from "./types.d.ts" */

/** An outline's numbers are in this many parts of the line's size. */
const UNITS_PER_EM = 4096;

/** @param {Kit} kit */
export function addText(kit) {
  kit.makers.text = ({ extent, lines, mipmaps }, { backend }) => {
    /** @type {Resource} */
    const text = {
      version: 0,
      resize(picture) {
        const [width, height] = sizeOf(extent, picture);
        const old = text.texture;
        if (hasSize(old, [width, height])) return;
        if (old) backend.destroy(old);
        const sheet = new OffscreenCanvas(width, height);
        // This keeps the canvas off the GPU, whose edges are coarser.
        const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (sheet.getContext("2d", { willReadFrequently: true }));
        for (const { size, position, color, glyphs } of lines) {
          const scale = (size * height) / UNITS_PER_EM;
          const [red, green, blue, alpha] = color;
          pen.setTransform(scale, 0, 0, scale, position[0] * width, position[1] * height);
          pen.fillStyle = `rgb(${255 * red} ${255 * green} ${255 * blue} / ${alpha})`;
          for (const glyph of glyphs) pen.fill(new Path2D(glyph));
        }
        text.texture = backend.texture({ size: [width, height, 1], mipmaps });
        backend.writeImage(text.texture, sheet, { premultiplies: true });
        backend.makeMipmaps(text.texture);
        text.version++;
      },
    };
    return text;
  };
}
