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
  const first = 4 * (Math.floor(down * canvas.height) * canvas.width + Math.floor(across * canvas.width));
  return [...bytesOf(canvas).slice(first, first + 3)];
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
