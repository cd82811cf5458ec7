// What a tab works on: a drawing or a file, and the settings of its question.

/** @import { Bytes, Files, MapInfo } from "./protocol.js" */

/**
 * A file that was opened, with any companions.
 * @typedef {{ name: string, files: Files, settings: string, info: MapInfo, base: Uint32Array, symbols: Bytes }} MapFile
 */

/** @param {string} character */
const code = (character) => character.charCodeAt(0);

/** The characters of a drawing. Only an answer has the last three. */
export const cell = {
  floor: code("."),
  wall: code("#"),
  door: code("+"),
  sheep: code("o"),
  wolf: code("v"),
  person: code("P"),
  fire: code("F"),
  exit: code("E"),
  start: code("S"),
  goal: code("G"),
  mud: code("~"),
  hole: code("h"),
  opened: code("D"),
  trapped: code("X"),
};

/** The longest side of a map that can be drawn on. */
export const maxSide = 1000;

export class Sheet {
  /** The values of the page's form, where they are not its defaults. @type {Record<string, string>} */
  options = {};
  /** The places that are marked on a file, by cell. @type {Map<number, number>} */
  marks = new Map();

  /** @param {number} width @param {number} height @param {Bytes} cells is empty for a file. @param {MapFile} [file] */
  constructor(width, height, cells, file) {
    this.width = width;
    this.height = height;
    this.cells = cells;
    this.file = file;
  }

  /** @param {string[]} rows are of one length. */
  static fromRows(rows) {
    return new Sheet(rows[0].length, rows.length, new TextEncoder().encode(rows.join("")));
  }

  clone() {
    const copy = new Sheet(this.width, this.height, this.cells.slice(), this.file);
    copy.options = { ...this.options };
    copy.marks = new Map(this.marks);
    return copy;
  }

  /** Returns a drawing with as much of this one as fits. @param {number} width @param {number} height */
  resized(width, height) {
    const copy = new Sheet(width, height, new Uint8Array(width * height).fill(cell.floor));
    copy.options = { ...this.options };
    for (let y = 0; y < Math.min(height, this.height); y++) {
      copy.cells.set(this.cells.subarray(y * this.width, y * this.width + Math.min(width, this.width)), y * width);
    }
    return copy;
  }

  /** @param {number} i */
  at(i) {
    return this.file ? (this.marks.get(i) ?? cell.floor) : this.cells[i];
  }

  /** @param {number} i @param {number} symbol */
  set(i, symbol) {
    if (!this.file) this.cells[i] = symbol;
    else if (symbol === cell.floor) this.marks.delete(i);
    else this.marks.set(i, symbol);
  }

  /** Takes a symbol off the map. @param {number} symbol */
  remove(symbol) {
    for (let i = this.cells.indexOf(symbol); i >= 0; i = this.cells.indexOf(symbol, i)) this.cells[i] = cell.floor;
    for (const [i, mark] of this.marks) if (mark === symbol) this.marks.delete(i);
  }

  /** Returns the cells with a symbol as the command line names them. @param {number} symbol */
  places(symbol) {
    if (!this.file) return this.cells.includes(symbol) ? [String.fromCharCode(symbol)] : [];
    const marked = [...this.marks].filter(([, mark]) => mark === symbol);
    return marked.map(([i]) => `${i % this.width},${Math.floor(i / this.width)}`);
  }

  /** Returns a drawing as a text map. */
  text() {
    const { width, height } = this;
    const bytes = new Uint8Array((width + 1) * height).fill(code("\n"));
    for (let y = 0; y < height; y++) bytes.set(this.cells.subarray(y * width, (y + 1) * width), y * (width + 1));
    return bytes;
  }

  get name() {
    return this.file?.name ?? "map.txt";
  }

  /** @returns {Files} */
  files() {
    return this.file?.files ?? new Map([[this.name, this.text()]]);
  }
}

/** History is a sheet with its past and, after an undo, its future. */
export class History {
  /** @type {Sheet[]} */
  past = [];
  /** @type {Sheet[]} */
  future = [];

  /** @param {Sheet} sheet */
  constructor(sheet) {
    this.sheet = sheet;
  }

  /** @param {Sheet} next */
  push(next) {
    this.past.push(this.sheet);
    // A long past of large maps would take more memory than the search.
    if (this.past.length > 200 || (this.past.length > 20 && next.cells.length > 1e5)) this.past.shift();
    this.future = [];
    this.sheet = next;
  }

  /** @param {Sheet[]} from @param {Sheet[]} to */
  #move(from, to) {
    const next = from.pop();
    if (!next) return;
    to.push(this.sheet);
    this.sheet = next;
  }

  undo() {
    this.#move(this.past, this.future);
  }

  redo() {
    this.#move(this.future, this.past);
  }
}
