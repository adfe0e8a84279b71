// A panel of the sketch's controls, beside its canvas. Names and help are only ever set as text.

/** @import { Kit, Param, Session } from "./types.d.ts" */
/** @import { Sketch } from "../sketch.d.ts" */

/** @typedef {{ inputs: HTMLElement[], show(value: number[]): void }} Control */

const PANEL_STYLE = `position:absolute;top:12px;right:12px;max-height:calc(100% - 48px);max-width:calc(100% - 48px);overflow:auto;`;
const PANEL_LOOK = `padding:10px 12px;border-radius:8px;background:#14141cd9;color:#eee;font:13px system-ui,sans-serif;color-scheme:dark;accent-color:#ff6f91`;
const ROW_STYLE = "display:flex;flex-wrap:wrap;gap:4px 12px;align-items:center;justify-content:space-between;margin-top:8px";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** @type {Record<Param["style"], (param: Param, sketch: Sketch) => Control>} */
const CONTROLS = {
  trigger: ({ name }, sketch) => ({ inputs: [element("button", { textContent: "Fire", onclick: () => sketch.set(name, 1) })], show() {} }),

  menu({ name, menu }, sketch) {
    const select = element("select", { oninput: () => sketch.set(name, select.value) });
    for (const [value, label] of menu) select.add(new Option(label, String(value)));
    return { inputs: [select], show: ([value]) => (select.value = String(value)) };
  },

  color({ name }, sketch) {
    const picker = element("input", { type: "color" });
    picker.oninput = () => {
      const alpha = sketch.get(name).slice(3);
      sketch.set(name, picker.value);
      sketch.set(name, [...sketch.get(name).slice(0, 3), ...alpha]);
    };
    const digits = (/** @type {number} */ share) => Math.round(255 * Math.min(Math.max(share, 0), 1)).toString(16).padStart(2, "0");
    return { inputs: [picker], show: (value) => (picker.value = `#${value.slice(0, 3).map(digits).join("")}`) };
  },

  slider({ name, number, range, value: first }, sketch) {
    const isSwitch = number === "bool";
    const slider = { type: "range", min: String(Math.min(...range)), max: String(Math.max(...range)), step: number === "float" ? "any" : "1" };
    const inputs = first.map((_, index) => {
      const input = element("input", isSwitch ? { type: "checkbox" } : slider);
      input.ariaLabel = first.length > 1 ? `${name} ${index + 1}` : name;
      input.oninput = () => sketch.set(name, sketch.get(name).with(index, Number(isSwitch ? input.checked : input.value)));
      return input;
    });
    return {
      inputs,
      show(value) {
        for (const [index, input] of inputs.entries()) Object.assign(input, isSwitch ? { checked: value[index] !== 0 } : { value: value[index] });
      },
    };
  },
};

/** @param {Session} session */
function showControls({ canvas, manifest, sketch, signal }) {
  const panel = element("details", { open: innerWidth > 600 });
  panel.style.cssText = PANEL_STYLE + PANEL_LOOK;
  panel.append(element("summary", { textContent: "Controls" }));

  /** @type {(label: string, help: string, inputs: HTMLElement[]) => void} */
  function addRow(label, help, inputs) {
    const row = element("label", { textContent: label, title: help });
    row.style.cssText = ROW_STYLE;
    row.append(...inputs);
    panel.append(row);
  }

  // The camera is moved on the canvas itself.
  const params = manifest.params.filter(({ name }) => !name.startsWith("iCamera"));
  const controls = params.map((param) => ({ param, ...CONTROLS[param.style](param, sketch) }));
  function showValues() {
    for (const { param, show } of controls) show(sketch.get(param.name));
  }

  const looks = Object.keys(manifest.looks);
  if (looks.length) {
    const select = element("select", {});
    select.append(new Option("None"), ...looks.map((look) => new Option(look, look, false, look === manifest.look)));
    select.oninput = () => {
      sketch.look(select.selectedIndex ? select.value : undefined);
      showValues();
    };
    addRow("Look", "", [select]);
  }
  for (const { param, inputs } of controls) addRow(param.name, param.help, inputs);
  showValues();
  canvas.after(panel);
  signal.addEventListener("abort", () => panel.remove());
}

/** @param {Kit} kit */
export function addControls(kit) {
  kit.companions.push(showControls);
}
