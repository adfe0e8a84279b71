// What the scripts of tests/wetpaint/publish share. Each script exports `run`, whose result goes back to the test.

/**
 * Returns the canvas's bytes, with its top row first.
 * @param {HTMLCanvasElement} canvas
 */
export function bytesOf(canvas) {
  const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d", { willReadFrequently: true });
  pen.drawImage(canvas, 0, 0);
  return pen.getImageData(0, 0, canvas.width, canvas.height).data;
}

/**
 * Returns the red, green and blue of the pixel that is these shares across and down.
 * @param {HTMLCanvasElement} canvas
 */
export function colorOf(canvas, across = 0.5, down = 0.5) {
  // On a busy machine `drawImage` can give the picture of an earlier read, so WebGL itself is asked.
  const gl = canvas.getContext("webgl2");
  const bound = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING);
  const pixel = new Uint8Array(4);
  const row = canvas.height - 1 - Math.floor(down * canvas.height);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
  gl.readPixels(Math.floor(across * canvas.width), row, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, bound);
  return [...pixel.slice(0, 3)];
}

/** @param {number} count */
export async function frames(count) {
  for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
}

/**
 * Waits for something that must come. The test's own time limit ends a wait for what never does.
 * @param {() => unknown} isDone
 */
export async function until(isDone) {
  while (!isDone()) await frames(1);
}

/** @param {string} style */
export function addCanvas(style) {
  const canvas = document.createElement("canvas");
  canvas.style.cssText = style;
  document.body.append(canvas);
  return canvas;
}
