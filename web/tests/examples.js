// Runs the examples with a sketch that shows iChannel0 over green, with `strength` in red.
import { StrictMode, createElement } from "react";
import { createRoot } from "react-dom/client";
import { showKnot } from "../examples/effect.js";
import { Background } from "../examples/react.jsx";
import { showCube } from "../examples/texture.js";
import { addCanvas, colorOf, frames, until } from "./support.js";

export async function run() {
  const seen = {};
  const cube = addCanvas("");
  await showCube(cube);
  // three.js keeps its picture only until the frame is shown, and this frame's callback comes after its own.
  await frames(3);
  seen.cube = [colorOf(cube), colorOf(cube, 0, 0)];

  const knot = addCanvas("");
  await showKnot(knot);
  await frames(3);
  seen.knot = colorOf(knot, 0, 0);

  const holder = document.createElement("div");
  holder.style.cssText = "position:fixed;top:0;width:20px;height:20px";
  document.body.append(holder);
  const root = createRoot(holder);
  seen.react = [];
  for (const strength of [0.2, 1]) {
    root.render(createElement(StrictMode, null, createElement(Background, { strength })));
    await until(() => holder.firstChild && colorOf(holder.firstChild)[0] === 255 * strength);
    seen.react.push(colorOf(holder.firstChild));
  }
  root.unmount();
  return seen;
}
