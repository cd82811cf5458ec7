// Asking the engine, with a sign of work and a way to stop it.

import { element, onClick, part, say, write } from "./dom.js";
import { Engine } from "./engine.js";

/** @import { Files, Request } from "./protocol.js" */

const engine = new Engine((task, share) => {
  write("task", `${task}…`);
  element("share-done", HTMLProgressElement).value = share;
});

let tasks = 0;
let timer = 0;

/** @param {Request} request @param {Files} files */
export const ask = (request, files) => engine.ask(request, files);

/** Marks the page as busy during a task. A short one shows no sign. @template T @param {() => Promise<T>} task */
export async function busyWith(task) {
  if (tasks++ === 0) {
    document.body.ariaBusy = "true";
    timer = setTimeout(() => {
      write("task", "working…");
      part("share-done").removeAttribute("value");
      part("working").hidden = false;
    }, 400);
  }
  try {
    return await task();
  } finally {
    if (--tasks === 0) {
      clearTimeout(timer);
      document.body.ariaBusy = "false";
      part("working").hidden = true;
    }
  }
}

/** @param {() => void} stopped */
export function onStop(stopped) {
  onClick("stop", () => {
    engine.stop();
    say("Stopped. The map is as it was, and the next change asks again.", "warning");
    stopped();
  });
}
