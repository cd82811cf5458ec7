// The controls that play, pause and step through a flood.

import { button, input, onClick, part, write } from "./dom.js";

export class Player {
  /** Infinity shows the whole answer. */
  time = Infinity;
  #end = 0;
  #clock = "";
  #frame = 0;
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
    onClick("play", () => this.toggle());
    onClick("back", () => this.step(-1));
    onClick("forward", () => this.step(1));
    input("time").addEventListener("input", () => this.seek(input("time").valueAsNumber));
  }

  /** Takes a new answer, and keeps the time if that has it. @param {string} clock @param {number} end is 0 if there is nothing to play. */
  load(clock, end) {
    this.#clock = clock;
    this.#end = Math.ceil(end);
    input("time").max = String(this.#end + 1);
    for (const control of [button("play"), button("back"), button("forward"), input("time")]) control.disabled = end === 0;
    this.#set(end === 0 ? Infinity : this.time);
  }

  /** @param {number} time */
  seek(time) {
    this.#pause();
    this.#set(time);
  }

  /** A step on from the whole answer goes round to the start. @param {1 | -1} by */
  step(by) {
    if (this.time === Infinity) this.seek(by > 0 ? 0 : this.#end);
    else this.seek(Math.max(0, by > 0 ? Math.floor(this.time) + 1 : Math.ceil(this.time) - 1));
  }

  toggle() {
    if (this.#frame) return this.seek(Math.floor(this.time));
    const from = this.time === Infinity ? 0 : this.time;
    const began = performance.now();
    // A short flood is slow enough to follow, and a long one is over in 12 seconds.
    const perSecond = Math.max(Math.min(4, this.#end / 3), this.#end / 12);
    const advance = () => {
      this.#frame = requestAnimationFrame(advance);
      this.#set(from + ((performance.now() - began) / 1000) * perSecond);
    };
    this.#label("Pause");
    advance();
  }

  #pause() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.#label("Play");
  }

  /** @param {string} action */
  #label(action) {
    part("play").ariaLabel = action;
  }

  /** @param {number} time */
  #set(time) {
    const isOver = time >= this.#end + 1 || this.#end === 0;
    if (isOver) this.#pause();
    this.time = isOver ? Infinity : time;
    const text = isOver ? "The answer" : `${this.#clock} ${Math.floor(time)} of ${this.#end}`;
    Object.assign(input("time"), { value: String(Math.floor(Math.min(this.time, this.#end + 1))), ariaValueText: text });
    write("clock", text);
    this.#changed();
  }
}
