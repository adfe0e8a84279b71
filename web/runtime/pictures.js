// The pictures, cube maps and volumes that a sketch was published with.

/** @import { Context, Kit, Picture } from "./types.d.ts" */

/**
 * @param {Picture} picture
 * @param {boolean} mipmaps
 * @param {Context} context
 */
async function loadPicture({ size, dimension, format, files, encoded, flips }, mipmaps, { backend, file }) {
  const texture = backend.texture({ size, dimension, format, mipmaps });
  for (const [layer, index] of files.entries()) {
    const bytes = await file(index);
    if (!encoded) {
      backend.write(texture, format === "rgba32float" ? new Float32Array(bytes.buffer) : bytes);
      continue;
    }
    // The colours were converted when the sketch was published, so the browser must leave them alone.
    const image = await createImageBitmap(new Blob([bytes]), {
      premultiplyAlpha: "none",
      colorSpaceConversion: "none",
      imageOrientation: flips ? "flipY" : undefined,
    });
    backend.writeImage(texture, image, { layer });
    image.close();
  }
  backend.makeMipmaps(texture);
  return texture;
}

/** @param {Kit} kit */
export function addPictures(kit) {
  // A model has a picture for each of its materials.
  kit.makers.picture = async ({ pictures, mipmaps }, context) => {
    const materials = await Promise.all(pictures.map((picture) => loadPicture(picture, mipmaps, context)));
    return { version: 0, texture: materials[0], materials };
  };
}
