// The page's side of the worker.

import { Stopped } from "./dom.js";

/** @import { Files, FromWorker, Reply, Request } from "./protocol.js" */
/** @typedef {{ request: Request, files: Files, resolve: (reply: Reply) => void, reject: (error: Error) => void }} Job */

/** After so many milliseconds, starting afresh is better than waiting for an outdated answer. */
const patience = 400;

async function compile() {
  const { ok, status, body } = await fetch("engine.wasm.gzip");
  if (!ok || !body) throw new Error(`the server says ${status}`);
  const code = body.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(code, { headers: { "Content-Type": "application/wasm" } }));
}

/** Engine answers one request at a time. Of those that wait, it keeps the newest. */
export class Engine {
  #module = compile();
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Job | undefined} */
  #running;
  /** @type {Job | undefined} */
  #waiting;
  #timer = 0;
  #hasAnswered = false;
  #progress;

  /** @param {(task: string, share: number) => void} progress */
  constructor(progress) {
    this.#progress = progress;
  }

  /** @param {Request} request @param {Files} files @returns {Promise<Reply>} */
  ask(request, files) {
    return new Promise((resolve, reject) => {
      this.#waiting?.reject(new Stopped());
      this.#waiting = { request, files, resolve, reject };
      if (!this.#running) this.#next();
      // A worker's first answer is slow whatever is asked, so it gets longer.
      else this.#timer ||= setTimeout(() => this.#abandon(new Stopped()), patience * (this.#hasAnswered ? 1 : 5));
    });
  }

  /** Ends all requests. */
  stop() {
    this.#waiting?.reject(new Stopped());
    this.#waiting = undefined;
    if (this.#running) this.#abandon(new Stopped());
  }

  /** A search never yields to the worker's messages, so only ending the worker ends it. @param {Error} error */
  #abandon(error) {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#hasAnswered = false;
    this.#running?.reject(error);
    this.#next();
  }

  async #next() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const job = this.#waiting;
    this.#running = job;
    this.#waiting = undefined;
    if (!job) return;
    try {
      const module = await this.#module;
      if (this.#running !== job) return;
      this.#worker ??= this.#newWorker();
      this.#worker.postMessage({ module, request: job.request, files: job.files });
    } catch (cause) {
      if (this.#running === job) this.#abandon(new Error(`The engine could not be loaded (${cause}). Reload the page.`));
    }
  }

  #newWorker() {
    const worker = new Worker("worker.js", { type: "module" });
    /** @param {FromWorker} message */
    const receive = (message) => {
      if (worker !== this.#worker) return;
      if ("task" in message) return this.#progress(message.task, message.share);
      if ("crash" in message) {
        return this.#abandon(new Error(`The engine gave up, most likely for lack of memory (${message.crash}).`));
      }
      this.#hasAnswered = true;
      if (message.reply.error) this.#running?.reject(new Error(message.reply.error));
      else this.#running?.resolve(message.reply);
      this.#next();
    };
    worker.addEventListener("message", (event) => receive(event.data));
    worker.addEventListener("error", (event) => receive({ crash: event.message ?? "its worker did not start" }));
    return worker;
  }
}
