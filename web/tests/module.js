// Uses a published module as a page would. Its sketch shows `level` in red, counts frames in green, and has the blue of
// iChannel0.
import { addCanvas, colorOf, frames, until } from "./support.js";

/** Keeps a list of WebGL's objects that have been made and not deleted. */
function trackObjects() {
  const alive = new Set();
  const gl = WebGL2RenderingContext.prototype;
  for (const kind of ["Texture", "Buffer", "Framebuffer", "Renderbuffer", "Sampler", "Program", "Shader", "VertexArray"]) {
    const { [`create${kind}`]: create, [`delete${kind}`]: destroy } = gl;
    gl[`create${kind}`] = function (...given) {
      const made = create.apply(this, given);
      alive.add(made);
      return made;
    };
    gl[`delete${kind}`] = function (made) {
      alive.delete(made);
      destroy.call(this, made);
    };
  }
  return alive;
}

/** @param {() => void} act */
function errorOf(act) {
  try {
    act();
  } catch (error) {
    return error.message;
  }
}

/** Says whether anything is drawn during the next few frames. */
async function isDrawing() {
  await frames(4);
  const gl = WebGL2RenderingContext.prototype;
  const draw = gl.drawArraysInstanced;
  let draws = 0;
  gl.drawArraysInstanced = function (...given) {
    draws++;
    draw.apply(this, given);
  };
  await frames(6);
  gl.drawArraysInstanced = draw;
  return draws > 0;
}

/**
 * Moves the canvas, and waits until the browser has told its observers. On a busy machine that can take many frames.
 * @param {HTMLCanvasElement} canvas
 * @param {boolean} isOnScreen
 */
function moveTo(canvas, isOnScreen) {
  canvas.style.marginTop = isOnScreen ? "0" : "5000px";
  return new Promise((resolve) => {
    new IntersectionObserver((changes) => changes.at(-1).isIntersecting === isOnScreen && resolve()).observe(canvas);
  });
}

export async function run() {
  const alive = trackObjects();
  const { create } = await import("/sketch.js");
  const seen = {};

  const canvases = [0, 1].map(() => document.createElement("canvas"));
  const pair = await Promise.all(canvases.map((canvas) => create(canvas, { autoplay: false, size: [4, 4] })));
  pair[0].set("level", 1);
  pair[1].look("dim");
  const blue = new OffscreenCanvas(2, 2);
  Object.assign(blue.getContext("2d"), { fillStyle: "blue" }).fillRect(0, 0, 2, 1);
  pair[1].input("iChannel0", await createImageBitmap(blue));
  for (const sketch of [...pair, pair[0]]) sketch.step();
  seen.pair = [colorOf(canvases[0]), colorOf(canvases[1], 0.5, 0), colorOf(canvases[1], 0.5, 0.9)];
  seen.errors = [() => pair[0].set("lvl", 1), () => pair[0].set("level", [1, 2]), () => pair[0].input("photo", blue)].map(errorOf);
  for (const sketch of pair) sketch.dispose();

  const canvas = addCanvas("width:40px;height:30px");
  const sketch = await create(canvas);
  await moveTo(canvas, true);
  seen.plays = await isDrawing();
  canvas.style.width = "50px";
  await until(() => canvas.width !== 40);
  seen.size = [canvas.width, canvas.height];
  await moveTo(canvas, false);
  seen.playsOffScreen = await isDrawing();
  await moveTo(canvas, true);
  seen.playsBackOnScreen = await isDrawing();
  sketch.pause();
  sketch.set("level", 0.6);
  // Many frames have gone by with no read of the canvas, as on a real page. A read would mend the browser's state.
  await frames(1);
  seen.levelPaused = colorOf(canvas)[0];
  seen.playsPaused = await isDrawing();
  sketch.dispose();
  seen.leftAfterDispose = alive.size;

  const again = await create(canvas);
  again.set("level", 0.8);
  const loss = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
  loss.loseContext();
  await new Promise((resolve) => canvas.addEventListener("webglcontextlost", resolve));
  await frames(2);
  loss.restoreContext();
  await until(() => colorOf(canvas)[0] === 204);
  seen.playsAfterLoss = await isDrawing();
  return seen;
}
