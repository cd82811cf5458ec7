// Small helps with the document. Text only ever goes in as text, never as markup.

/**
 * @template {Element} T
 * @param {string} id @param {new () => T} kind @returns {T}
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no ${kind.name} called ${id}.`);
  return found;
}

/** @param {string} id */
export const part = (id) => element(id, HTMLElement);
/** @param {string} id */
export const button = (id) => element(id, HTMLButtonElement);
/** @param {string} id */
export const input = (id) => element(id, HTMLInputElement);

/** @param {string} id @param {() => unknown} act may fail, with a message for the user. */
export function onClick(id, act) {
  part(id).addEventListener("click", () => attempt(act));
}

/** @param {string} id @param {string} text */
export function write(id, text) {
  if (part(id).textContent !== text) part(id).textContent = text;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** What a task fails with when it is no longer wanted. That needs no message. */
export class Stopped extends Error {}

let fading = 0;

/** Shows a message, or with "" takes it away. @param {string} text @param {"trouble" | "warning" | "done"} kind */
export function say(text, kind = "trouble") {
  clearTimeout(fading);
  write("message-text", text);
  Object.assign(part("message"), { hidden: !text, className: kind });
  if (kind === "done") fading = setTimeout(() => say(""), 3000);
}

/** @param {() => unknown} act */
export async function attempt(act) {
  try {
    await act();
  } catch (error) {
    if (!(error instanceof Stopped)) say(error instanceof Error ? error.message : String(error));
  }
}

/** @param {string} name @param {BlobPart} data */
export function download(name, data) {
  const href = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} text @param {string} what @param {string} otherwise says where it is to be had. */
export async function copy(text, what, otherwise) {
  try {
    await navigator.clipboard.writeText(text);
    say(`${what} is copied.`, "done");
  } catch {
    say(`This browser does not let the page copy. ${otherwise}`, "warning");
  }
}
