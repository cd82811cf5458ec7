// Runs the engine, away from the page's thread. It keeps nothing between requests, so
// the page may end it at any time and start another.

// The file system must be in place before Go's runtime looks for one.
import { mount } from "./files.js";
import "./wasm_exec.js";

/** @import { FromWorker, ToWorker } from "./protocol.js" */

/** @param {FromWorker} message @param {Transferable[]} transfer */
const send = (message, transfer = []) => self.postMessage(message, { transfer });

/** @param {unknown} cause */
const crash = (cause) => send({ crash: String(cause) });

/** @param {WebAssembly.Module} module */
async function start(module) {
  const go = new Go();
  go.run(await WebAssembly.instantiate(module, go.importObject)).then(() => crash("the program ended"), crash);
}

/** @type {Promise<void> | undefined} */
let started;

self.addEventListener("unhandledrejection", (event) => crash(event.reason));
self.addEventListener("message", async (/** @type {MessageEvent<ToWorker>} */ { data }) => {
  started ??= start(data.module);
  await started;
  const files = new Map();
  for (const [name, file] of data.files) {
    files.set(name, file instanceof Blob ? new Uint8Array(await file.arrayBuffer()) : file);
  }
  mount(files);
  gridflood(
    JSON.stringify(data.request),
    (task, share) => send({ task, share }),
    (reply, layers) => {
      const buffers = Object.values(layers).map((layer) => layer.buffer);
      send({ reply: { ...JSON.parse(reply), layers } }, buffers);
    },
  );
});
