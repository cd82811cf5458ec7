// The share link, whose format docs/playground.md gives. A link that was once made must
// open for ever: a change of meaning needs a new version, beside this one.

import { isQuestion, topics } from "./questions.js";
import { maxSide, Sheet } from "./sheet.js";

/** @import { Bytes, Question } from "./protocol.js" */
/** @typedef {{ question: Question, sheet: Sheet } | { problem: string, input: string }} Shared */

const version = "1";
/** Longer links are cut by some mail and chat programs. */
const maxLength = 8000;
const maxBytes = 2 ** 21;

/** @param {string} text */
const isOn = (text) => text === "1";
/** @param {number} least @returns {(text: string) => boolean} */
const isFrom = (least) => (text) => /^\d+(\.\d+)?$/.test(text) && Number(text) >= least && Number(text) <= 1000;

/** The options of each question, and the values that they take. @type {Record<Question, Record<string, (text: string) => boolean>>} */
const options = {
  regions: { diagonals: isOn },
  fill: { diagonals: isOn },
  breach: { diagonals: isOn, together: isOn, walls: isFrom(0) },
  escape: { diagonals: isOn, safest: isOn, pace: isFrom(0.01), delay: isFrom(0) },
  path: { diagonals: isOn, mud: isFrom(0) },
};

const problems = ["sheep", "surrounded", "jailbreak", "fire"];

/** @param {Bytes | string} data */
async function pack(data) {
  const packed = new Blob([data]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} text */
async function unpack(text) {
  const parts = [];
  let size = 0;
  try {
    const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
    const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
    for (let part = await reader.read(); !part.done && size <= maxBytes; part = await reader.read()) {
      parts.push(part.value);
      size += part.value.length;
    }
  } catch {
    throw broken("its map is damaged or cut short");
  }
  if (size > maxBytes) throw broken("its map is too large");
  return new Blob(parts).text();
}

/** @param {string} reason */
const broken = (reason) => new Error(`This link cannot be opened: ${reason}.`);

/** Returns what follows the # of a link. @param {Shared} shared */
export async function encode(shared) {
  const data = "sheet" in shared ? shared.sheet.text() : new TextEncoder().encode(shared.input);
  const fields = new URLSearchParams({ v: version, ask: "sheet" in shared ? shared.question : "solve" });
  if ("sheet" in shared) {
    for (const key of Object.keys(options[shared.question])) {
      if (shared.sheet.options[key]) fields.set(key, shared.sheet.options[key]);
    }
  } else if (shared.problem) fields.set("problem", shared.problem);
  // The map comes last, so that its checksum shows if the link was cut.
  fields.set("map", await pack(data));
  if (data.length > maxBytes || String(fields).length > maxLength) {
    throw new Error("This is too large for a link. Download it, and send the file.");
  }
  return String(fields);
}

/** @param {string} fragment @returns {Promise<Shared>} */
export async function decode(fragment) {
  const { v, ask = "", map, ...others } = Object.fromEntries(new URLSearchParams(fragment));
  if (!v) throw broken("it has no version, so the playground did not make it");
  if (v !== version) {
    throw broken(`it is of version ${v.slice(0, 20)}, and this playground reads version ${version}; a newer one may open it`);
  }
  if (!map) throw broken("it has no map, and may have been cut short");
  if (ask !== "solve" && !isQuestion(ask)) throw broken(`there is no question “${ask.slice(0, 20)}”`);
  /** @type {Record<string, (text: string) => boolean>} */
  const known = ask === "solve" ? { problem: (text) => problems.includes(text) } : options[ask];
  for (const [key, value] of Object.entries(others)) {
    if (!Object.hasOwn(known, key) || !known[key](value)) {
      throw broken(`“${`${key}=${value}`.slice(0, 40)}” is no option of ${ask}`);
    }
  }
  const text = await unpack(map);
  if (ask === "solve") return { problem: others.problem ?? "", input: text };

  const rows = text.replace(/\n$/, "").split("\n");
  if (rows.some((row) => !row || row.length !== rows[0].length)) throw broken("its rows are not of one length");
  if (rows.length > maxSide || rows[0].length > maxSide) throw broken("its map is too large");
  const alphabet = `.\n${String.fromCharCode(...topics[ask].symbols)}`;
  for (const character of text) {
    if (!alphabet.includes(character)) throw broken(`a map for ${ask} cannot hold “${character}”`);
  }
  return { question: ask, sheet: Object.assign(Sheet.fromRows(rows), { options: others }) };
}
