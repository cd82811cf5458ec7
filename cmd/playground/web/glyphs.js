// What stands on a cell. No two differ by colour alone.

import { cell } from "./sheet.js";

/** A path in a box of 24, its fill, and its stroke with the width. @typedef {[string, string, string?, number?]} Shape */

const ink = "#1b2130";
const disc = "M12 2a10 10 0 1 0 0 20a10 10 0 1 0 0-20z";
const tile = "M5.5 2.5h13a3 3 0 0 1 3 3v13a3 3 0 0 1-3 3h-13a3 3 0 0 1-3-3v-13a3 3 0 0 1 3-3z";

/** @type {Record<number, Shape[]>} */
const shapes = {
  [cell.door]: [
    ["M6 3h12v18H6z", "#a8763a", "#4a3012", 1.2],
    ["M8.5 5.5h7v5h-7zM15 14.3h.01", "", "#f3dcb2", 1.4],
  ],
  [cell.opened]: [
    [tile, "#d6164b", "#fff", 1.2],
    ["M7.5 18V6.5h9V18", "", "#fff", 1.5],
    ["M7.5 6.5l5.5 2.3v11l-5.5-2.3z", "#fff"],
  ],
  [cell.sheep]: [
    ["M9.5 17v3.5M16 17v3.5", "", ink, 1.8],
    [
      "M8 7.5a3 3 0 0 1 5-1.3a3 3 0 0 1 5.2 1.2a3 3 0 0 1 2.5 4.8a3 3 0 0 1-2.9 4.3a3 3 0 0 1-5 1a3 3 0 0 1-5-1.3a3.2 3.2 0 0 1-2-4.7z",
      "#fff",
      ink,
      1,
    ],
    ["M2.3 10.5a3.3 3.5 0 0 1 6.6-.5c.2 2.3-1.5 4.8-3.6 4.8s-3-2.2-3-4.3z", ink, "#fff", 0.5],
    ["M4.5 10.3h.01M6.9 10.2h.01", "", "#fff", 1.1],
  ],
  [cell.wolf]: [
    ["M4.5 2.5l5 4.5h5l5-4.5l.3 7.5l1.7 3.5l-6 4.5L12 22l-3.5-4l-6-4.5L4.2 10z", "#3a4154", "#fff", 1],
    ["M6.8 11l3.7 1.3l-1.7 1.4zM17.2 11l-3.7 1.3l1.7 1.4z", "#ffd54a"],
    ["M10.3 17h3.4L12 19z", "#fff"],
  ],
  [cell.person]: [
    [disc, "#1668dc", "#fff", 1.3],
    ["M12 5.8a3 3 0 1 0 0 6a3 3 0 1 0 0-6zM6.8 17.3a5.3 5 0 0 1 10.4 0a8 8 0 0 1-10.4 0z", "#fff"],
  ],
  [cell.trapped]: [
    ["M12 .8L23.2 12L12 23.2L.8 12z", "#5b2494", "#fff", 1.3],
    ["M8.8 8.8l6.4 6.4M15.2 8.8l-6.4 6.4", "", "#fff", 2.2],
  ],
  [cell.fire]: [
    ["M12.5 1.8c.3 4.5 7 6.7 7 13a7.5 7.3 0 0 1-15 0c0-2.8 1.5-4.7 2.8-6c.3 1.3.8 2 1.6 2.6c0-4 .9-7.4 3.6-9.6z", "#d92b14", "#fff", 1],
    ["M12.2 11.5c.6 2.3 3.3 3.2 3.3 5.7a3.5 3.3 0 0 1-7 0c0-2.4 2.6-3.2 3.7-5.7z", "#ffd54a"],
  ],
  [cell.exit]: [
    [tile, "#0b8a50", "#fff", 1.2],
    ["M10.5 7H7v10h3.5M11 12h6.5M15 9l3 3l-3 3", "", "#fff", 1.7],
  ],
  [cell.start]: [
    [disc, "#1668dc", "#fff", 1.3],
    ["M9.5 7.3l7.5 4.7l-7.5 4.7z", "#fff"],
  ],
  [cell.goal]: [
    [tile, "#b3128d", "#fff", 1.2],
    ["M8.3 18.5V6", "", "#fff", 1.6],
    ["M8.3 6h9.2l-2.2 3.2l2.2 3.2H8.3z", "#fff"],
  ],
  [cell.mud]: [["M4 5.5q2-2 4 0t4 0t4 0t4 0M4 19q2-2 4 0t4 0t4 0t4 0", "", "#f3dcb2b0", 1.1]],
};

/** @type {Map<string, HTMLCanvasElement>} */
const sprites = new Map();

/** @param {number} symbol */
export const hasGlyph = (symbol) => symbol in shapes;

/** Returns a glyph as an image of so many pixels a side. @param {number} symbol @param {number} side */
export function sprite(symbol, side) {
  const key = `${symbol} ${side}`;
  const known = sprites.get(key);
  if (known) return known;
  if (sprites.size > 200) sprites.clear(); // Zooming passes through many sizes.

  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const pen = penOf(canvas);
  pen.scale(side / 24, side / 24);
  for (const [outline, fill, stroke, width] of shapes[symbol]) {
    const path = new Path2D(outline);
    Object.assign(pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: width, lineCap: "round", lineJoin: "round" });
    if (fill) pen.fill(path);
    if (stroke) pen.stroke(path);
  }
  sprites.set(key, canvas);
  return canvas;
}

/** @param {HTMLCanvasElement} canvas */
export function penOf(canvas) {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("This browser cannot draw on a canvas.");
  return pen;
}
