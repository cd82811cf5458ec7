// The page: its tabs, and what each control does. A change goes one way:
// sheet → request → engine → answer → look → board.

import { attempt, button, copy, download, element, input, make, onClick, part, Stopped, say, write } from "./dom.js";
import { drawings, judgeInput } from "./examples.js";
import { listenToKeys, listenToPointers } from "./gestures.js";
import * as link from "./link.js";
import { Answer, Look } from "./look.js";
import { drawingOf, hold, maxInputBytes, open, textOf } from "./opening.js";
import { prefersDark } from "./palette.js";
import { hand, onOption, showFor, showLegend, showOptions, showTerminal, showTools } from "./panels.js";
import { isQuestion, requestOf, topics } from "./questions.js";
import { cell, History, maxSide, Sheet } from "./sheet.js";
import { Stage } from "./stage.js";
import { ask, busyWith, onStop } from "./work.js";

/** @import { Point } from "./board.js" */
/** @import { Files, Question, Reply, Request } from "./protocol.js" */
/** @typedef {Question | "solve"} Tab */

const stage = new Stage();
const pasted = element("input", HTMLTextAreaElement);
const problem = element("problem", HTMLSelectElement);

/** @type {Tab} */
let tab = "escape";
/** The tab whose sheet is edited. It stays while the judge's tab is open. @type {Question} */
let question = tab;
let tool = cell.wall;
/** The case of the judge's input that is shown, from 0. */
let shownCase = 0;
/** What gave the answer on the screen, if there is one. @type {{ request: Request, files: Files, reply: Reply } | undefined} */
let asked;
/** Counts the questions, so that a late answer is known. */
let serial = 0;
/** Counts the changes of tab, after which a late answer is of no use at all. */
let era = 0;
/** The files that were dropped last, whether or not they opened. @type {Files | undefined} */
let dropped;

/** @type {Map<Question, History>} */
const histories = new Map();

function example() {
  const sheet = Sheet.fromRows(drawings[question].trim().split("\n"));
  if (question === "escape") sheet.options = { pace: "2" };
  return sheet;
}

function history() {
  const found = histories.get(question) ?? new History(example());
  histories.set(question, found);
  return found;
}

// Asking

/** @param {string} text @param {typeof asked} source */
function showOutcome(text, source) {
  asked = source;
  write("headline", text.charAt(0).toUpperCase() + text.slice(1));
  showTerminal(source?.reply);
  for (const one of part("take").querySelectorAll("button")) one.disabled = !source && one.value !== "source";
}

/** Runs a question whose answer replaces any earlier one. @param {(isNewest: () => boolean) => Promise<void>} task @param {() => void} failed */
function renew(task, failed) {
  const mine = ++serial;
  return attempt(() =>
    busyWith(() => task(() => mine === serial)).catch((error) => {
      if (mine !== serial || error instanceof Stopped) return;
      failed();
      throw error;
    }),
  );
}

/** Shows the sheet at once, and its answer when that comes. */
function refresh() {
  const { sheet, past, future } = history();
  const { request, lacks } = requestOf(question, sheet);
  const [files, began] = [sheet.files(), era];
  button("undo").disabled = past.length === 0;
  button("redo").disabled = future.length === 0;
  stage.show(sheet);
  return renew(
    async () => {
      const reply = await ask(request, files);
      // During a stroke, an answer that is a few cells behind is better than none.
      if (began !== era || sheet !== history().sheet) return;
      const answer = new Answer(request, reply);
      stage.setAnswer(answer, topics[question].clock);
      showOutcome(lacks ?? answer.headline, lacks ? undefined : { request, files, reply });
    },
    () => {
      if (!sheet.file) stage.setAnswer(undefined);
      showOutcome("No answer", undefined);
    },
  );
}

/** Answers the judge's input, and draws a case as the question that it is. After a fault, the last drawing stays. */
function solve() {
  const bytes = new TextEncoder().encode(pasted.value);
  /** @type {Request} */
  const request = { question: "solve", map: "input.txt", problem: problem.value, case: shownCase };
  const files = new Map([[request.map, bytes]]);
  return renew(
    async (isNewest) => {
      if (bytes.length > maxInputBytes) throw new Error("Over 20 MB is too large for a browser; gridflood solve takes more.");
      const reply = await ask(request, files);
      if (!isNewest() || !reply.judged) return;
      const { cases, question: asks, reasons = [] } = reply.judged;
      showOutcome(reply.summary || "No case to draw", { request, files, reply });
      say(reply.notes?.slice(0, 3).join("\n") ?? "", "warning");
      part("reasons").replaceChildren(...reasons.map((reason) => make("li", {}, reason)));
      write("case", `Case ${Math.min(shownCase + 1, cases)} of ${cases}`);
      button("previous-case").disabled = shownCase === 0;
      button("next-case").disabled = shownCase + 1 >= cases;
      button("edit-case").disabled = reply.width === 0 || Math.max(reply.width, reply.height) > maxSide;

      const sheet = new Sheet(reply.width, reply.height, reply.layers.cells ?? new Uint8Array());
      stage.setAnswer(undefined);
      stage.show(sheet.cells.length > 0 ? sheet : Sheet.fromRows(["."]));
      if (sheet.cells.length === 0) return;
      const drawn = requestOf(asks, sheet).request;
      const answer = new Answer(drawn, await ask(drawn, sheet.files()));
      if (isNewest()) stage.setAnswer(answer, topics[asks].clock);
    },
    () => {
      showOutcome("This input cannot be answered", undefined);
      part("reasons").replaceChildren();
      for (const id of ["previous-case", "next-case", "edit-case"]) button(id).disabled = true;
    },
  );
}

// Tabs and tools

function tools() {
  if (tab === "solve") return [hand];
  if (!history().sheet.file) return [...topics[question].symbols, cell.floor, hand];
  const { marks } = topics[question];
  return marks.length > 0 ? [hand, ...marks, cell.floor] : [hand];
}

/** @param {number} next */
function chooseTool(next) {
  tool = next;
  stage.board.canvas.classList.toggle("pans", tool === hand);
}

/** Brings all of the page into line with the tab and its sheet. */
function present() {
  const { sheet } = history();
  const isJudge = tab === "solve";
  say("");
  for (const one of part("tabs").querySelectorAll("button")) {
    Object.assign(one, { ariaSelected: String(one.value === tab), tabIndex: one.value === tab ? 0 : -1 });
  }
  document.body.dataset.tab = tab;
  showFor(isJudge ? [tab] : [tab, "map", sheet.file ? "file" : "drawing"]);
  write("title", isJudge ? "What does the judge expect?" : topics[question].title);
  write("about", topics[question].about);
  chooseTool(tools().includes(tool) ? tool : tools()[0]);
  showTools(tools(), tool, chooseTool);
  showOptions(sheet);
  return isJudge ? solve() : refresh();
}

/** @param {Tab} next @param {Sheet} [sheet] replaces the tab's own. */
function openTab(next, sheet) {
  const from = history().sheet;
  if (next !== "solve") {
    question = next;
    const { past, sheet: there } = history();
    // A file follows the user to the tabs in which nothing has been drawn.
    if (!sheet && from.file && from.file !== there.file && (past.length === 0 || there.file)) {
      const { cells, pick } = from.options;
      history().push(Object.assign(new Sheet(from.width, from.height, from.cells, from.file), { options: { cells, pick } }));
    }
    if (sheet) history().push(sheet);
  }
  tab = next;
  era++;
  tool = -1;
  stage.setAnswer(undefined);
  return present();
}

/** @param {Sheet} sheet */
function replace(sheet) {
  history().push(sheet);
  return present();
}

/** @param {"undo" | "redo"} way */
function travel(way) {
  if (tab === "solve") return;
  history()[way]();
  present();
}

part("tabs").addEventListener("click", ({ target }) => {
  const next = target instanceof Element && target.closest("button")?.value;
  if (next && next !== tab && (next === "solve" || isQuestion(next))) openTab(next);
});
part("tabs").addEventListener("keydown", ({ key }) => {
  const all = [...part("tabs").querySelectorAll("button")];
  const by = { ArrowLeft: all.length - 1, ArrowRight: 1 }[key];
  if (!by) return;
  const next = all[(all.findIndex((one) => one.value === tab) + by) % all.length];
  next.focus();
  next.click();
});

// Drawing

/** What the stroke under way draws, and whether it has changed a cell. */
let stroke = { symbol: cell.wall, hasDrawn: false };

/** @param {Point[]} cells */
function draw(cells) {
  const { symbol } = stroke;
  const { width } = history().sheet;
  const changed = cells.map(({ x, y }) => y * width + x).filter((i) => history().sheet.at(i) !== symbol);
  if (changed.length === 0) return;
  if (!stroke.hasDrawn) history().push(history().sheet.clone());
  stroke.hasDrawn = true;
  for (const i of changed) {
    if (symbol === cell.start || symbol === cell.goal) history().sheet.remove(symbol);
    history().sheet.set(i, symbol);
  }
  say("");
  refresh();
}

/** @type {import("./gestures.js").Canvas} */
const canvas = {
  draws: () => tool !== hand,
  begin(at, way) {
    const { sheet } = history();
    const isThere = sheet.at(at.y * sheet.width + at.x) === tool && tool !== cell.start && tool !== cell.goal;
    stroke = { symbol: way === "erase" || (way === "toggle" && isThere) ? cell.floor : tool, hasDrawn: false };
    draw([at]);
  },
  extend: draw,
  cancel() {
    if (!stroke.hasDrawn) return;
    history().undo();
    history().future.pop();
    refresh();
  },
  moved: () => stage.repaint(),
};
listenToPointers(stage.board, canvas);
listenToKeys(stage.board, canvas);

onClick("undo", () => travel("undo"));
onClick("redo", () => travel("redo"));
onClick("example", () => replace(example()));
onClick("clear", () => {
  const sheet = history().sheet.clone();
  sheet.cells.fill(cell.floor);
  return replace(sheet);
});
onClick("to-drawing", () => {
  if (!stage.answer) throw new Error("Choose the map's cells first.");
  return replace(drawingOf(new Look(history().sheet, stage.answer, Infinity)));
});
for (const id of ["width", "height"]) {
  input(id).addEventListener("change", () => {
    if (!input("width").reportValidity() || !input("height").reportValidity()) return;
    replace(history().sheet.resized(input("width").valueAsNumber, input("height").valueAsNumber));
  });
}
onOption((name, value) => {
  const sheet = history().sheet.clone();
  if (value === "") delete sheet.options[name];
  else sheet.options[name] = value;
  replace(sheet);
});
onStop(() => {
  stage.setAnswer(undefined);
  showOutcome("Stopped", undefined);
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (target instanceof Element && target.matches("textarea, select, [type=text], [type=number]")) return;
  const shortcut = event.ctrlKey || event.metaKey ? `ctrl ${event.shiftKey ? "shift " : ""}${key.toLowerCase()}` : key;
  /** @type {Record<string, (() => unknown) | undefined>} */
  const actions = {
    "ctrl z": () => travel("undo"),
    "ctrl y": () => travel("redo"),
    "ctrl shift z": () => travel("redo"),
    "+": () => stage.zoom(1.6),
    "=": () => stage.zoom(1.6),
    "-": () => stage.zoom(1 / 1.6),
    0: () => stage.zoom(0),
    p: () => button("play").click(),
    ",": () => button("back").click(),
    ".": () => button("forward").click(),
    Escape: () => (part("working").hidden ? say("") : button("stop").click()),
  };
  part("tools")
    .querySelectorAll("input")
    .forEach((radio, i) => {
      actions[i + 1] = () => radio.click();
    });
  if (event.altKey || !actions[shortcut]) return;
  event.preventDefault();
  actions[shortcut]();
});

// The judge's input

/** @param {string} text */
function takeInput(text, named = "") {
  pasted.value = text;
  problem.value = named;
  shownCase = 0;
  return tab === "solve" ? solve() : openTab("solve");
}

pasted.value = judgeInput;
for (const control of [pasted, problem]) {
  control.addEventListener("input", () => {
    shownCase = 0;
    solve();
  });
}
document.addEventListener("paste", (event) => {
  const { target, clipboardData } = event;
  if (!clipboardData || (target instanceof Element && target.matches("textarea, [type=text], [type=number]"))) return;
  if (clipboardData.files.length > 0) attempt(() => takeFiles([...clipboardData.files]));
  else if (clipboardData.getData("text")) takeInput(clipboardData.getData("text"));
});

/** @param {number} by */
function turnCase(by) {
  shownCase = Math.max(0, Math.min(shownCase + by, (asked?.reply.judged?.cases ?? 1) - 1));
  return solve();
}
onClick("previous-case", () => turnCase(-1));
onClick("next-case", () => turnCase(1));
onClick("edit-case", () => asked?.reply.judged && openTab(asked.reply.judged.question, stage.sheet));

// Files and links

/** @param {Files} files */
async function openFiles(files) {
  const { sheet, notes } = await busyWith(() => open(ask, files, input("settings").value, question));
  await openTab(question, sheet);
  if (notes.length > 0 && part("message").hidden) say(notes.join("\n"), "warning");
}

/** @param {File[]} files */
function takeFiles(files) {
  return busyWith(async () => {
    if (tab === "solve") return takeInput(await textOf(files[0]));
    dropped = await hold(files);
    input("settings").value = "";
    part("reading").hidden = false;
    await openFiles(dropped);
  });
}

onClick("open", () => input("file").click());
input("file").addEventListener("change", () => {
  const files = [...(input("file").files ?? [])];
  input("file").value = ""; // The same file may be opened again.
  if (files.length > 0) attempt(() => takeFiles(files));
});
input("settings").addEventListener("change", () => attempt(() => dropped && openFiles(dropped)));
document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  part("drop").hidden = false;
});
part("drop").addEventListener("dragleave", () => part("drop").toggleAttribute("hidden", true));
document.addEventListener("drop", (event) => {
  const files = [...(event.dataTransfer?.files ?? [])];
  part("drop").hidden = true;
  if (files.length === 0) return;
  event.preventDefault();
  attempt(() => takeFiles(files));
});

/** @param {string} kind is an extension, or "source" or "output". */
async function save(kind) {
  if (kind === "source") {
    const [[name, data]] = tab === "solve" ? [["input.txt", pasted.value]] : history().sheet.files();
    return download(name, data);
  }
  if (!asked) return;
  const { request, files, reply } = asked;
  if (kind === "output") return download("output.txt", reply.report);
  const { layers } = await busyWith(() => ask({ ...request, save: kind }, files));
  download(`${request.map.replace(/\.[^.]*$/, "")}-${request.question}.${kind}`, layers.file ?? "");
}

for (const one of part("downloads").querySelectorAll("button")) {
  one.addEventListener("click", () => attempt(() => save(one.value)));
}
onClick("copy", () => copy(asked?.reply.command ?? "", "The command", "Select the command to copy it."));
onClick("share", async () => {
  const { sheet } = history();
  if (tab !== "solve" && sheet.file) throw new Error("A link holds a drawing, and no file. “Draw on it” makes one of a small map.");
  const shared = tab === "solve" ? { problem: problem.value, input: pasted.value } : { question, sheet };
  window.history.replaceState(null, "", `#${await link.encode(shared)}`);
  await copy(location.href, "The link", "The link is in the address bar.");
});

function follow() {
  if (!location.hash) return;
  return attempt(() =>
    busyWith(async () => {
      const shared = await link.decode(location.hash.slice(1));
      await ("sheet" in shared ? openTab(shared.question, shared.sheet) : takeInput(shared.input, shared.problem));
    }),
  );
}

onClick("dismiss", () => say(""));
window.addEventListener("hashchange", follow);
prefersDark.addEventListener("change", () => {
  showTools(tools(), tool, chooseTool);
  showLegend([]);
  stage.repaint();
});
present();
follow();
