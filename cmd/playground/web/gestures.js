// Mouse, pen, touch and keys on the board.

/** @import { Board, Point } from "./board.js" */

/**
 * @typedef {object} Canvas
 * @property {() => boolean} draws is false if a drag moves the map.
 * @property {(at: Point, way: "draw" | "erase" | "toggle") => void} begin starts a stroke, which one undo takes back.
 * @property {(cells: Point[]) => void} extend
 * @property {() => void} cancel takes the stroke back.
 * @property {() => void} moved hears of a change to the view or the cursor.
 */

/** Returns the cells after a up to b, joined by their sides so that a wall is tight. @param {Point} a @param {Point} b */
function between(a, b) {
  const [across, down] = [Math.abs(b.x - a.x), Math.abs(b.y - a.y)];
  const cells = [];
  for (let i = 0, j = 0; i < across || j < down; ) {
    if ((i + 0.5) / across < (j + 0.5) / down) i++;
    else j++;
    cells.push({ x: a.x + i * Math.sign(b.x - a.x), y: a.y + j * Math.sign(b.y - a.y) });
  }
  return cells;
}

/** @param {Board} board @param {Canvas} target */
export function listenToPointers(board, target) {
  const { canvas } = board;
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  /** The last cell of the stroke, if one is under way. @type {Point | undefined} */
  let last;

  /** @param {Point} at */
  const point = (at) => {
    board.cursor = board.holds(at) ? at : undefined;
    target.moved();
  };
  const grip = () => {
    const [a, b = a] = pointers.values();
    return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, spread: Math.hypot(a.x - b.x, a.y - b.y) };
  };

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    const at = board.cellAt(event);
    if (pointers.size > 1) {
      if (last) target.cancel(); // The first finger of a pinch has drawn.
      last = undefined;
    } else if (target.draws() && event.button !== 1 && board.holds(at)) {
      last = at;
      target.begin(at, event.button === 2 ? "erase" : "toggle");
    }
    point(at);
  });

  canvas.addEventListener("pointermove", (event) => {
    const at = board.cellAt(event);
    if (last) {
      target.extend(between(last, at).filter((one) => board.holds(one)));
      last = at;
    } else if (pointers.has(event.pointerId)) {
      const before = grip();
      pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
      const after = grip();
      board.pan(after.x - before.x, after.y - before.y);
      if (before.spread > 0) board.zoom(after.spread / before.spread, after);
      return target.moved();
    }
    if (pointers.has(event.pointerId)) pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    if (at.x !== board.cursor?.x || at.y !== board.cursor?.y) point(at);
  });

  canvas.addEventListener("lostpointercapture", (event) => {
    pointers.delete(event.pointerId);
    last = undefined;
  });
  canvas.addEventListener("pointerleave", (event) => event.pointerType === "touch" || point({ x: -1, y: -1 }));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      // Past the whole map, the wheel scrolls the page.
      if (board.zoom(Math.exp(-pixels / (event.ctrlKey ? 100 : 400)), event) || event.ctrlKey) event.preventDefault();
      target.moved();
    },
    { passive: false },
  );
}

/** @type {Record<string, [number, number] | undefined>} */
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {Board} board @param {Canvas} target */
export function listenToKeys(board, target) {
  let isStroking = false;
  board.canvas.addEventListener("keyup", (event) => {
    if (event.key === "Shift") isStroking = false;
  });
  board.canvas.addEventListener("keydown", (event) => {
    const arrow = arrows[event.key];
    const erases = event.key === "Delete" || event.key === "Backspace";
    if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || erases || event.key === " " || event.key === "Enter")) return;
    event.preventDefault();
    const at = board.cursor ?? { x: 0, y: 0 };
    const next = arrow && (board.cursor || event.shiftKey) ? { x: at.x + arrow[0], y: at.y + arrow[1] } : at;
    board.cursor = board.holds(next) ? next : at;
    if (target.draws() && !arrow) target.begin(at, erases ? "erase" : "toggle");
    if (target.draws() && arrow && event.shiftKey) {
      if (!isStroking) target.begin(at, "draw");
      target.extend([board.cursor]);
    }
    isStroking = !!arrow && event.shiftKey;
    board.reveal(board.cursor);
    target.moved();
  });
}
