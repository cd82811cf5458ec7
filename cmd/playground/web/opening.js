// From dropped files to a sheet, and from a file's sheet to a drawing.

import { Stopped } from "./dom.js";
import { wholes } from "./look.js";
import { topics } from "./questions.js";
import { cell, maxSide, Sheet } from "./sheet.js";

/** @import { Look } from "./look.js" */
/** @import { Files, Question, Reply, Request } from "./protocol.js" */

const maxFileBytes = 256e6;
export const maxInputBytes = 20e6;

/** Copies files, which may change on disk. @param {File[]} dropped @returns {Promise<Files>} */
export async function hold(dropped) {
  if (dropped.reduce((sum, file) => sum + file.size, 0) > maxFileBytes) {
    throw new Error(`${dropped[0].name}: over 256 MB is too large for a browser; the gridflood command takes more.`);
  }
  const files = new Map();
  for (const file of dropped) {
    const bytes = await file.arrayBuffer().catch(() => {
      throw new Error(`${file.name} cannot be read. If it is a folder, drop the files in it.`);
    });
    files.set(file.name, new Blob([bytes]));
  }
  return files;
}

/** A description leads to its image, and a raster to the small files beside it. @param {string} name */
function rank(name) {
  if (/\.(ya?ml|tmx|tmj)$/i.test(name)) return 0;
  return /\.(prj|wld|[a-z]{2,4}w|aux\.xml|msk|ovr|tsx|tsj|scen)$/i.test(name) ? 2 : 1;
}

/**
 * Opens the map among some files. A text map in a question's own characters becomes a drawing.
 * @param {(request: Request, files: Files) => Promise<Reply>} ask @param {Files} files @param {string} settings @param {Question} question
 */
export async function open(ask, files, settings, question) {
  const [name, ...others] = [...files.keys()].sort((a, b) => rank(a) - rank(b));
  const reply = await ask({ question: "open", map: name, settings }, files).catch((error) => {
    if (error instanceof Stopped || !/no such file/i.test(error.message)) throw error;
    throw new Error(`${error.message}. Open a map together with the files that it names.`);
  });
  const { width, height, info, layers, notes = [] } = reply;
  const rivals = others.filter((other) => rank(other) === rank(name));
  if (rivals.length > 0) notes.push(`One map is open at a time: ${name}, and not ${rivals.join(", ")}.`);

  const symbols = layers.symbols ?? new Uint8Array();
  const alphabet = [cell.floor, ...topics[question].symbols];
  if (symbols.length > 0 && Math.max(width, height) <= maxSide && symbols.every((symbol) => alphabet.includes(symbol))) {
    return { sheet: new Sheet(width, height, symbols), notes };
  }
  if (!info) throw new Error(`${name} cannot be described.`);
  return { sheet: new Sheet(width, height, new Uint8Array(), { name, files, settings, info, base: wholes(layers.base), symbols }), notes };
}

/** Returns the chosen cells of a file, and the places on it, as a drawing. @param {Look} look */
export function drawingOf(look) {
  const { width, height, options } = look.sheet;
  const drawn = { [cell.hole]: cell.floor, [cell.opened]: cell.door, [cell.trapped]: cell.person };
  const sheet = new Sheet(
    width,
    height,
    Uint8Array.from(look.found, (_, i) => drawn[look.outcome(i)] ?? look.outcome(i)),
  );
  for (const key of ["diagonals", "together", "safest", "pace", "delay"]) {
    if (options[key]) sheet.options[key] = options[key];
  }
  return sheet;
}

/** Reads a judge's input, which PowerShell saves as UTF-16. @param {File} file */
export async function textOf(file) {
  if (file.size > maxInputBytes) throw new Error(`${file.name}: over 20 MB is too large for a browser; gridflood solve takes more.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  return new TextDecoder({ 255: "utf-16le", 254: "utf-16be" }[bytes[0]] ?? "utf-8").decode(bytes);
}
