// The canvas: which part of a map is in view, and its painting. The work of a frame
// follows the size of the canvas, not that of the map.

import { hasGlyph, penOf, sprite } from "./glyphs.js";
import { css, isDark, mix } from "./palette.js";
import { cell } from "./sheet.js";

/** @import { Look } from "./look.js" */
/** @typedef {{ x: number, y: number }} Point */

/** The least sides of a cell, in CSS pixels, that have room for these. */
const least = { lines: 7, glyph: 10, label: 19 };
const greatestSide = 96;

export class Board {
  /** The side of a cell, and the place of the map's corner, in the canvas's own pixels. */
  side = 1;
  left = 0;
  top = 0;
  width = 0;
  height = 0;
  /** The cell that is pointed at. @type {Point | undefined} */
  cursor;
  #fits = true;
  #pixels = document.createElement("canvas");

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = penOf(canvas);
  }

  /** The side at which all of the map shows. Whole pixels keep a small map's cells alike. */
  get #fittingSide() {
    const side = Math.min(this.canvas.width / this.width, this.canvas.height / this.height, greatestSide * devicePixelRatio);
    return side >= 6 ? Math.floor(side) : side;
  }

  fit() {
    this.#fits = true;
    this.side = this.#fittingSide;
    this.pan(0, 0);
  }

  /** Moves the map by CSS pixels. One that fits stays in the middle. @param {number} dx @param {number} dy */
  pan(dx, dy) {
    /** @param {number} edge @param {number} spare */
    const held = (edge, spare) => Math.round(spare >= 0 ? spare / 2 : Math.min(0, Math.max(spare, edge)));
    this.left = held(this.left + dx * devicePixelRatio, this.canvas.width - this.width * this.side);
    this.top = held(this.top + dy * devicePixelRatio, this.canvas.height - this.height * this.side);
  }

  /** Returns whether the view changed. @param {number} factor @param {Point} [about] is a place in the window. */
  zoom(factor, about) {
    const side = Math.max(this.#fittingSide, Math.min(greatestSide * devicePixelRatio, this.side * factor));
    if (side === this.side) return false;
    const { x, y } = about ? this.#onCanvas(about) : { x: this.canvas.width / 2, y: this.canvas.height / 2 };
    this.left = x - ((x - this.left) * side) / this.side;
    this.top = y - ((y - this.top) * side) / this.side;
    this.side = side;
    this.#fits = side === this.#fittingSide;
    this.pan(0, 0);
    return true;
  }

  /** Pans until a cell is in view. @param {Point} at */
  reveal({ x, y }) {
    this.left = Math.min(Math.max(this.left, -x * this.side), this.canvas.width - (x + 1) * this.side);
    this.top = Math.min(Math.max(this.top, -y * this.side), this.canvas.height - (y + 1) * this.side);
    this.pan(0, 0);
  }

  /** @param {Point} inWindow */
  #onCanvas({ x, y }) {
    const box = this.canvas.getBoundingClientRect();
    return { x: ((x - box.left) * this.canvas.width) / box.width, y: ((y - box.top) * this.canvas.height) / box.height };
  }

  /** Returns the cell at a place in the window, which may be off the map. @param {Point} inWindow */
  cellAt(inWindow) {
    const { x, y } = this.#onCanvas(inWindow);
    return { x: Math.floor((x - this.left) / this.side), y: Math.floor((y - this.top) / this.side) };
  }

  /** @param {Point} at */
  holds({ x, y }) {
    return x >= 0 && y >= 0 && x < this.width && y < this.height;
  }

  /** Follows the sizes of the map and of the canvas. @param {number} width @param {number} height */
  #follow(width, height) {
    const { canvas } = this;
    const [across, down] = [canvas.clientWidth, canvas.clientHeight].map((n) => Math.max(1, Math.round(n * devicePixelRatio)));
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    if (width !== this.width || height !== this.height) {
      Object.assign(this, { width, height, cursor: undefined });
      this.#fits = true;
    }
    if (this.#fits) this.fit();
    else this.pan(0, 0);
    canvas.dataset.view = `${this.left} ${this.top} ${this.side}`;
  }

  /** @param {Look} look */
  paint(look) {
    this.#follow(look.sheet.width, look.sheet.height);
    const { pen, canvas, side } = this;
    const room = side / devicePixelRatio;
    const view = {
      x0: Math.max(0, Math.floor(-this.left / side)),
      y0: Math.max(0, Math.floor(-this.top / side)),
      x1: Math.min(this.width, Math.ceil((canvas.width - this.left) / side)),
      y1: Math.min(this.height, Math.ceil((canvas.height - this.top) / side)),
    };
    pen.resetTransform();
    pen.clearRect(0, 0, canvas.width, canvas.height);
    pen.translate(this.left, this.top);
    this.#paintCells(look, view, room);
    if (room >= least.lines) this.#paintLines(look, view);
    const routes = look.routes();
    this.#paintRoutes(look, routes);

    const pinSide = Math.round(Math.max(side, 16 * devicePixelRatio));
    /** @param {number} symbol @param {number} x @param {number} y @param {number} size */
    const put = (symbol, x, y, size) =>
      pen.drawImage(sprite(symbol, size), Math.round((x + 0.5) * side - size / 2), Math.round((y + 0.5) * side - size / 2));
    if (room >= least.glyph) {
      this.#eachCell(view, (i, x, y) => {
        const symbol = look.symbol(i);
        if (hasGlyph(symbol) && symbol !== cell.mud && !(symbol === cell.door && look.sheet.file)) put(symbol, x, y, Math.round(side));
      });
    } else for (const { symbol, x, y } of look.pins()) put(symbol, x, y, pinSide);
    for (const points of look.isRace ? routes : []) put(cell.person, points[points.length - 2], points[points.length - 1], pinSide);
    this.#paintCursor(look);
  }

  /** @typedef {{ x0: number, y0: number, x1: number, y1: number }} View */

  /** @param {View} view @param {(i: number, x: number, y: number) => void} visit */
  #eachCell({ x0, y0, x1, y1 }, visit) {
    for (let y = y0; y < y1; y++) for (let x = x0; x < x1; x++) visit(y * this.width + x, x, y);
  }

  /** Makes an image with a pixel a cell, or for every few cells, and stretches it. @param {Look} look @param {View} view @param {number} room */
  #paintCells(look, { x0, y0, x1, y1 }, room) {
    const step = Math.max(1, Math.round(1 / room));
    const [left, top] = [x0 - (x0 % step), y0 - (y0 % step)];
    const image = new ImageData(Math.ceil((x1 - left) / step), Math.ceil((y1 - top) / step));
    const pixels = new Uint32Array(image.data.buffer);
    const stripe = room < least.lines ? Math.max(3, Math.round(7 / Math.max(room, 1))) : 0;
    for (let y = top, k = 0, row = 0; y < y1; y += step, row++) {
      for (let x = left, column = 0; x < x1; x += step, column++) {
        const i = y * this.width + x;
        const colour = look.colour(i, room < least.glyph);
        pixels[k++] = stripe && (row + column) % stripe === 0 && look.hatched(i) ? mix(colour, look.colours.ink, 0.3) : colour;
      }
    }
    Object.assign(this.#pixels, { width: image.width, height: image.height });
    penOf(this.#pixels).putImageData(image, 0, 0);
    const { pen, side } = this;
    pen.imageSmoothingEnabled = side * step < 2;
    pen.drawImage(this.#pixels, left * side, top * side, image.width * step * side, image.height * step * side);
    pen.imageSmoothingEnabled = true;
  }

  /** Paints the grid, the hatching, the mud and the numbers. @param {Look} look @param {View} view */
  #paintLines(look, view) {
    const { pen, side } = this;
    const { x0, y0, x1, y1 } = view;
    const room = side / devicePixelRatio;
    pen.fillStyle = css(look.colours.halo);
    pen.globalAlpha = Math.min(0.3, room / 80);
    for (let x = x0 + 1; x < x1; x++) pen.fillRect(Math.round(x * side), y0 * side, 1, (y1 - y0) * side);
    for (let y = y0 + 1; y < y1; y++) pen.fillRect(x0 * side, Math.round(y * side), (x1 - x0) * side, 1);

    const hatch = hatching(Math.round(side), room < 16 ? 1 : 3, look.colours.ink);
    pen.globalAlpha = 1;
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    pen.font = `500 ${Math.round(Math.max(side * 0.33, 9 * devicePixelRatio))}px system-ui, sans-serif`;
    this.#eachCell(view, (i, x, y) => {
      if (look.hatched(i)) pen.drawImage(hatch, Math.round(x * side), Math.round(y * side));
      const symbol = look.symbol(i);
      if (symbol === cell.mud) pen.drawImage(sprite(symbol, Math.round(side)), Math.round(x * side), Math.round(y * side));
      const label = room >= least.label && (symbol === cell.mud || !hasGlyph(symbol)) && look.label(i);
      if (!label) return;
      pen.fillStyle = isDark(look.colour(i, false)) ? "#ffffffc4" : "#1b2130b8";
      pen.fillText(label, (x + 0.5) * side, (y + 0.53) * side, side * 0.9);
    });
  }

  /** @param {Look} look @param {number[][]} routes */
  #paintRoutes(look, routes) {
    const { pen, side } = this;
    const path = new Path2D();
    for (const points of routes) {
      path.moveTo((points[0] + 0.5) * side, (points[1] + 0.5) * side);
      for (let k = 2; k < points.length; k += 2) path.lineTo((points[k] + 0.5) * side, (points[k + 1] + 0.5) * side);
    }
    const width = Math.max(side * 0.14, 2 * devicePixelRatio);
    Object.assign(pen, { lineCap: "round", lineJoin: "round", strokeStyle: css(look.colours.halo), lineWidth: width * 2 });
    pen.stroke(path);
    Object.assign(pen, { strokeStyle: css(look.colours.route), lineWidth: width });
    pen.stroke(path);
  }

  /** @param {Look} look */
  #paintCursor({ colours }) {
    const { pen, side, cursor } = this;
    if (!cursor) return;
    const size = Math.max(side, 6 * devicePixelRatio);
    for (const [colour, width] of [
      [colours.halo, 4],
      [colours.ink, 2],
    ]) {
      Object.assign(pen, { strokeStyle: css(colour), lineWidth: width * devicePixelRatio });
      pen.strokeRect((cursor.x + 0.5) * side - size / 2, (cursor.y + 0.5) * side - size / 2, size, size);
    }
  }
}

/** Returns a tile of slanting lines that meet those of its neighbours. @param {number} side @param {number} lines @param {number} colour */
export function hatching(side, lines, colour) {
  const tile = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const pen = penOf(tile);
  Object.assign(pen, { strokeStyle: css(colour), globalAlpha: 0.28, lineWidth: Math.max(1, side / 30) });
  for (let k = 0; k <= 2 * lines; k++) {
    pen.moveTo((k * side) / lines + 1, -1);
    pen.lineTo(-1, (k * side) / lines + 1);
  }
  pen.stroke();
  return tile;
}
