// Draws each case of cases.json, and saves its bytes beside its module.
import { bytesOf } from "./support.js";

export async function run() {
  const failures = {};
  for (const { name, options, frames, stroke } of await (await fetch("/cases.json")).json()) {
    const canvas = document.createElement("canvas");
    try {
      const { create } = await import(`/${name}.js`);
      const sketch = await create(canvas, { ...options, autoplay: false });
      for (let frame = 0; frame < frames; frame++) {
        if (stroke[frame]) sketch.pointer(...stroke[frame]);
        const ready = sketch.step();
        if (frame + 1 < frames) await ready;
      }
      const body = bytesOf(canvas);
      const gl = canvas.getContext("webgl2");
      const error = gl?.getError();
      sketch.dispose();
      // A page can have only a few contexts at once.
      gl?.getExtension("WEBGL_lose_context").loseContext();
      if (error) throw new Error(`WebGL's error ${error}`);
      await fetch(`/${name}.rgba`, { method: "POST", body });
    } catch (error) {
      failures[name] = String(error);
    }
  }
  return failures;
}
