// The board with its player, legend and readout: a sheet and its answer, on the screen.

import { Board } from "./board.js";
import { element, input, onClick, write } from "./dom.js";
import { Look } from "./look.js";
import { showLegend } from "./panels.js";
import { Player } from "./player.js";

/** @import { Answer } from "./look.js" */
/** @import { Sheet } from "./sheet.js" */

export class Stage {
  board = new Board(element("board", HTMLCanvasElement));
  player = new Player(() => this.repaint());
  /** @type {Sheet | undefined} */
  sheet;
  /** @type {Answer | undefined} */
  answer;
  #frame = 0;

  constructor() {
    new ResizeObserver(() => this.repaint()).observe(this.board.canvas);
    input("alone").addEventListener("change", () => this.repaint());
    onClick("zoom-in", () => this.zoom(1.6));
    onClick("zoom-out", () => this.zoom(1 / 1.6));
    onClick("zoom-fit", () => this.zoom(0));
  }

  /** @param {number} factor is 0 for the whole map. */
  zoom(factor) {
    this.board.zoom(factor);
    this.repaint();
  }

  /** Shows a sheet. It keeps the last answer until the next comes, if that can lie on it. @param {Sheet} sheet */
  show(sheet) {
    const last = this.sheet;
    if (sheet.width !== last?.width || sheet.height !== last.height || sheet.file !== last.file) this.setAnswer(undefined);
    this.sheet = sheet;
    this.board.canvas.style.setProperty("--shape", String(sheet.width / sheet.height));
    this.repaint();
  }

  /** @param {Answer | undefined} answer @param {string} clock */
  setAnswer(answer, clock = "") {
    this.answer = answer;
    this.player.load(clock, answer?.end ?? 0);
  }

  /** @param {Sheet} sheet */
  #look(sheet) {
    return new Look(sheet, sheet.file && input("alone").checked ? undefined : this.answer, this.player.time);
  }

  repaint() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (!this.sheet) return;
      const look = this.#look(this.sheet);
      this.board.paint(look);
      showLegend(look.keys());
      const at = this.board.cursor;
      write("place", at ? `${at.x},${at.y}` : "");
      write("readout", at ? look.tell(at.y * this.sheet.width + at.x) : "Point at a cell to learn about it.");
    });
  }
}
