// Opens published pages in frames. The browser has asked for reduced motion, and has no WebGPU.
import { until } from "./support.js";

/** @param {string} name */
async function openPage(name) {
  const frame = Object.assign(document.createElement("iframe"), { src: `/${name}.html`, width: 200, height: 100 });
  document.body.append(frame);
  await new Promise((resolve) => (frame.onload = resolve));
  const page = frame.contentDocument;
  await until(() => page.querySelector("body > button:not([hidden]), p:not([hidden])"));
  return page;
}

export async function run() {
  const [plain, tall, compute] = await Promise.all(["plain", "tall", "compute"].map(openPage));
  const sizeOf = (page) => [page.querySelector("canvas").clientWidth, page.querySelector("canvas").clientHeight];
  const button = plain.querySelector("body > button");
  const buttonTexts = [button.textContent];
  button.click();
  buttonTexts.push(button.textContent);
  const still = compute.querySelector("img");
  await still.decode();
  return {
    title: plain.title,
    author: plain.querySelector("meta[name=author]").content,
    controls: [...plain.querySelectorAll("label")].map((label) => [label.firstChild.textContent, label.title]),
    scripts: plain.scripts.length,
    requests: plain.defaultView.performance.getEntriesByType("resource").length,
    buttonTexts,
    sizes: [plain, tall].map(sizeOf),
    message: compute.querySelector("p").textContent,
    still: [still.hidden, still.naturalWidth, compute.querySelector("canvas").hidden],
  };
}
