// The parts of the page around the board: tools, options, the legend and the terminal.

import { hatching } from "./board.js";
import { element, input, make, part, write } from "./dom.js";
import { penOf, sprite } from "./glyphs.js";
import { names } from "./look.js";
import { css, palette } from "./palette.js";
import { cell, maxSide } from "./sheet.js";

/** @import { Key } from "./look.js" */
/** @import { Reply } from "./protocol.js" */
/** @import { Sheet } from "./sheet.js" */

/** The tool that draws nothing. Any other is the symbol that it draws. */
export const hand = 0;

/** @param {Omit<Key, "name">} key */
function swatch({ symbol, colours = [], hatched, line }) {
  const side = 48;
  const canvas = make("canvas", {
    width: colours.length > 2 ? 2 * side : side,
    height: side,
    className: symbol || line ? "glyph" : "patch",
  });
  const pen = penOf(canvas);
  colours.forEach((colour, i) => {
    pen.fillStyle = css(colour);
    pen.fillRect(Math.floor((i * canvas.width) / colours.length), line ? 19 : 0, canvas.width, line ? 10 : side);
  });
  if (hatched) for (let coat = 0; coat < 3; coat++) pen.drawImage(hatching(side, 2, palette().ink), 0, 0);
  if (symbol) pen.drawImage(sprite(symbol, side), 0, 0);
  return canvas;
}

/** @param {string} name */
function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", `#icon-${name}`);
  svg.append(use);
  return svg;
}

/** @param {number} tool @returns {Node[]} */
function faceOf(tool) {
  if (tool === hand) return [icon("move"), make("span", {}, "Look")];
  if (tool === cell.floor) return [icon("erase"), make("span", {}, "Erase")];
  const key = { [cell.wall]: { colours: [palette().wall] }, [cell.mud]: { colours: [palette().mud], symbol: tool } }[tool];
  return [swatch(key ?? { symbol: tool }), make("span", {}, names[tool])];
}

/** @param {number[]} tools @param {number} chosen @param {(tool: number) => void} choose */
export function showTools(tools, chosen, choose) {
  const labels = tools.map((tool, i) => {
    const radio = make("input", { type: "radio", name: "tool", checked: tool === chosen, onchange: () => choose(tool) });
    return make("label", { title: `Key ${i + 1}` }, radio, ...faceOf(tool));
  });
  part("tools").replaceChildren(...labels);
}

let shownKeys = "";

/** @param {Key[]} keys */
export function showLegend(keys) {
  if (JSON.stringify(keys) === shownKeys) return;
  shownKeys = JSON.stringify(keys);
  part("legend").replaceChildren(...keys.map((key) => make("li", {}, swatch(key), key.name)));
}

/** Shows what the command line would. @param {Reply} [reply] */
export function showTerminal(reply) {
  const most = 20_000;
  const report = reply?.report ?? "";
  write("command", reply?.command ?? "");
  write("notes", reply?.notes?.join("\n") ?? "");
  write("report", report.length > most ? `${report.slice(0, most)}…\nDownload the output for the rest.` : report);
}

/** Shows the elements whose data-for has one of some words, for each of its groups. @param {string[]} words */
export function showFor(words) {
  for (const one of document.querySelectorAll("[data-for]")) {
    const groups = one.getAttribute("data-for")?.split(",") ?? [];
    one.toggleAttribute("hidden", !groups.every((group) => group.split(" ").some((word) => words.includes(word))));
  }
}

const form = () => element("options", HTMLFormElement);
const controls = () => form().querySelectorAll("input");

/** @param {Sheet} sheet */
export function showOptions({ options, file, width, height }) {
  for (const control of controls()) {
    const value = options[control.name];
    if (control.type === "checkbox") control.checked = !!value;
    else if (control.type === "radio") control.checked = value ? control.value === value : control.defaultChecked;
    else control.value = value ?? control.defaultValue;
  }
  input("width").valueAsNumber = width;
  input("height").valueAsNumber = height;
  element("to-drawing", HTMLButtonElement).disabled = Math.max(width, height) > maxSide;
  if (!file) return;

  const { format, kind, holds, choices, joiner } = file.info;
  write("file-name", file.name);
  write("file-info", `${width}×${height}, ${format}, ${kind}: ${holds}`);
  const chosen = options.cells ? options.cells.split(joiner) : [];
  const chips = choices.map((choice) => {
    const isOn = chosen.includes(choice);
    const onclick = () => {
      input("cells").value = (isOn ? chosen.filter((other) => other !== choice) : [...chosen, choice]).join(joiner);
      input("cells").dispatchEvent(new Event("change", { bubbles: true }));
    };
    return make("button", { type: "button", ariaPressed: String(isOn), onclick }, choice === " " ? "space" : choice);
  });
  const focused = [...part("choices").children].indexOf(document.activeElement ?? document.body);
  part("choices").replaceChildren(...chips);
  chips[focused]?.focus();
}

/** @param {(name: string, value: string) => void} change takes "" for the default. */
export function onOption(change) {
  form().addEventListener("submit", (event) => event.preventDefault());
  form().addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLInputElement) || !target.reportValidity()) return;
    if (target.type === "checkbox") change(target.name, target.checked ? "1" : "");
    else if (target.type === "number") change(target.name, target.value === "" ? "" : String(target.valueAsNumber));
    else change(target.name, target.value);
  });
}
